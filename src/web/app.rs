//! The page's frame, and the contexts that its parts read: the store, the pool and the outcome.

use yew::prelude::*;

use super::address::{self, use_address};
use super::committee::use_comparing;
use super::controls::Controls;
use super::drawer::{self, Drawer};
use super::header::Header;
use super::outcome::{Outcome, use_simulation};
use super::pool::Pool;
use super::results::{Charts, Legend, Summary};
use super::state::{Action, Store, use_store};
use super::storage;
use super::trace::TraceBar;
use super::watch::Watching;

#[component]
pub fn App() -> Html {
    let store = use_reducer(|| storage::restore(&address::current()));
    let pool = use_memo((), |()| Pool::default());
    let outcome = use_simulation(&store, &pool);
    let outcome = use_comparing(&store, &pool, outcome);
    use_address(&store);
    let layout = drawer::layout(&store.sight);
    html! {
        <ContextProvider<Store> context={store}>
            <ContextProvider<Pool> context={Pool::clone(&pool)}>
                <ContextProvider<Outcome> context={outcome}>
                    <Watching>
                        <Header />
                        <Notice />
                        <TraceBar />
                        <main class="explorer">
                            <Controls />
                            <div class={classes!("results", layout)}>
                                <Summary />
                                <Charts />
                                <Legend />
                                <Drawer />
                            </div>
                        </main>
                    </Watching>
                </ContextProvider<Outcome>>
            </ContextProvider<Pool>>
        </ContextProvider<Store>>
    }
}

#[component]
fn Notice() -> Html {
    let store = use_store();
    let Some(notice) = store.notice.clone() else { return Html::default() };
    html! {
        <div class="notice" role="alert">
            <p>{notice}</p>
            <button onclick={move |_| store.dispatch(Action::Notify(None))}>{"Dismiss"}</button>
        </div>
    }
}
