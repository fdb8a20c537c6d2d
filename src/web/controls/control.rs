//! One parameter: slider, typed value, Slurm's name, help, provenance and reset.

use std::rc::Rc;

use yew::prelude::*;

use crate::scenario::presets::Mark;
use crate::scenario::{Parameter, Slider, Unit, Value};
use crate::web::fields::value_of;
use crate::web::state::{Action, State};
use crate::web::widgets::{RESET_ICON, basis_mark, icon, sentence, switch};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub parameter: Parameter,
    pub baseline: Option<Rc<Parameter>>,
    pub mark: Option<Mark>,
    pub refusal: Option<String>,
    /// One line, in a list of its kind.
    pub is_compact: bool,
    pub dispatcher: UseReducerDispatcher<State>,
}

#[component]
pub fn Control(props: &Props) -> Html {
    let Props { parameter, baseline, .. } = props;
    let label = &parameter.label;
    let is_changed = |baseline: &&Parameter| baseline.text != parameter.text;
    let way_back = baseline.as_deref().filter(is_changed).filter(|it| it.value != Value::Mixed);
    let reset = way_back.map(|baseline| {
        let (text, title) = (baseline.text.clone(), format!("Reset {label} to {}", baseline.text));
        let onclick = props.send(Action::Set).reform(move |_| text.clone());
        html! { <button aria-label={title.clone()} {title} {onclick}>{icon(RESET_ICON)}</button> }
    });
    html! {
        <div class={classes!("control", props.is_compact.then_some("compact"))}>
            <span class="name" title={label.clone()}>{label}</span>
            <span class="reset">{reset}</span>
            {for props.mark.iter().map(|mark| basis_mark(mark.basis, &mark.what))}
            {match parameter.unit {
                Unit::Choice(choices) => props.choices(choices),
                _ => html! { <>{props.slider()}{props.typed_value()}</> },
            }}
            if !props.is_compact {
                <p class="help">{slurm_name(parameter)}{" "}{parameter.help}</p>
            }
            if let Some(refusal) = &props.refusal {
                <p class="refusal" role="alert">{sentence(refusal)}{" The value is unchanged."}</p>
            }
        </div>
    }
}

pub fn slurm_name(parameter: &Parameter) -> Html {
    parameter.slurm.iter().map(|slurm| html! { <code>{slurm.name}</code> }).collect()
}

impl Props {
    /// Takes text in the parameter's unit.
    fn send(&self, action: fn(String, String) -> Action) -> Callback<String> {
        let (parameter, store) = (self.parameter.clone(), self.dispatcher.clone());
        Callback::from(move |text: String| {
            store.dispatch(action(parameter.key.clone(), parameter.in_unit(&text)));
        })
    }

    fn choices(&self, choices: &'static [&'static str]) -> Html {
        let pressed = self.parameter.value.number().map(|index| index as usize);
        let on_press = self.send(Action::Set).reform(|index: usize| choices[index].to_owned());
        switch("segments", self.parameter.label.clone(), choices, pressed, on_press)
    }

    fn slider(&self) -> Html {
        let parameter = &self.parameter;
        // The baseline's scale, which holds still under the hand, unless a typed value is past it.
        let fits = |slider: &Slider| parameter.value.number().is_none_or(|it| it <= slider.max);
        let Slider { min, max, step } =
            self.baseline.as_ref().map(|it| it.slider).filter(fits).unwrap_or(parameter.slider);
        let position = |parameter: &Parameter| parameter.value.number().unwrap_or(max);
        let along =
            |parameter| ((position(parameter) - min) / (max - min).max(step)).clamp(0.0, 1.0);
        let tick = self.baseline.as_deref().map(along);
        let style = format!("--value:{:.4};--tick:{:.4}", along(parameter), tick.unwrap_or(0.0));
        let store = self.dispatcher.clone();
        let release = Callback::from(move |()| store.dispatch(Action::Release));
        let nudge = |sign: &'static str, verb: &str, direction: f64| {
            let stride = step * ((max - min) / step / 50.0).ceil();
            let to = (position(parameter) + direction * stride).min(max).max(min);
            let onclick = self.send(Action::Set).reform(move |_| rounded(to));
            let label = format!("{verb} {}", parameter.label);
            html! { <button class="nudge" aria-label={label} {onclick}>{sign}</button> }
        };
        html! {
            <div class="slider">
                {nudge("−", "Lower", -1.0)}
                <span class={classes!("track", tick.map(|_| "ticked"))} {style}>
                    <input
                        type="range"
                        aria-label={parameter.label.clone()}
                        aria-valuetext={format!("{} {}", shown(parameter), unit(parameter))}
                        min={min.to_string()}
                        max={max.to_string()}
                        step={step.to_string()}
                        value={position(parameter).to_string()}
                        oninput={self.send(Action::Drag).reform(|it: InputEvent| value_of(&it))}
                        onchange={release.reform(|_| ())}
                        onpointerup={release.reform(|_| ())}
                        onblur={release.reform(|_| ())}
                    />
                </span>
                {nudge("+", "Raise", 1.0)}
            </div>
        }
    }

    fn typed_value(&self) -> Html {
        let parameter = &self.parameter;
        html! {
            <label class="typed">
                <input
                    type="text"
                    autocomplete="off"
                    spellcheck="false"
                    aria-label={format!("{}, typed", parameter.label)}
                    aria-invalid={self.refusal.is_some().to_string()}
                    style={format!("--letters:{}", shown(parameter).len().clamp(4, 13))}
                    value={shown(parameter)}
                    onchange={self.send(Action::Set).reform(|it: Event| value_of(&it))}
                />
                <span>{unit(parameter)}</span>
            </label>
        }
    }
}

/// The value as it stands before its unit.
fn shown(parameter: &Parameter) -> String {
    match (parameter.value, parameter.unit) {
        (Value::Number(number), Unit::Days | Unit::Hours | Unit::Minutes) => rounded(number),
        _ => parameter.text.clone(),
    }
}

fn unit(parameter: &Parameter) -> &'static str {
    let name = parameter.value.number().map_or("", |_| parameter.unit.name());
    name.strip_suffix('s').filter(|_| shown(parameter) == "1").unwrap_or(name)
}

fn rounded(number: f64) -> String {
    ((number * 1e4).round() / 1e4).to_string()
}
