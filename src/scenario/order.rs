//! One stable sort for every list whose sorting time does not matter. The standard sorts are
//! compiled afresh for each type and key, at about 6 kB of wasm a time.

use std::cmp::Ordering;

pub fn sorted_by<T>(
    items: impl IntoIterator<Item = T>,
    order: impl Fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    let places = places(items.len(), &|one, other| match (&items[one], &items[other]) {
        (Some(one), Some(other)) => order(one, other),
        _ => Ordering::Equal,
    });
    places.into_iter().filter_map(|place| items[place].take()).collect()
}

pub fn sorted_by_key<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    sorted_by(items, |one, other| key(one).cmp(&key(other)))
}

pub fn largest_first<T>(items: impl IntoIterator<Item = T>, size: impl Fn(&T) -> f64) -> Vec<T> {
    sorted_by(items, |one, other| size(other).total_cmp(&size(one)))
}

#[inline(never)]
fn places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&one, &other| order(one, other));
    places
}
