//! How much the curves vary from one week to another.

use serde::{Deserialize, Serialize};

use super::{AccountCurves, Curves};

/// At each point, eight weeks in ten lie between `low` and `high`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub low: Vec<f32>,
    pub median: Vec<f32>,
    pub high: Vec<f32>,
}

/// Named as in [`Curves`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bands {
    pub accounts: Vec<AccountBands>,
    pub in_use: Band,
    pub jobs_waiting: Band,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountBands {
    pub name: String,
    pub fairshare: Band,
    pub in_use: Band,
}

/// The curves are of one scenario and one view, under several seeds.
pub fn bands(weeks: &[&Curves]) -> Option<Bands> {
    let account_bands = |first: &AccountCurves| {
        let same = || {
            let all = weeks.iter().flat_map(|week| &week.accounts);
            all.filter(|account| account.name == first.name)
        };
        AccountBands {
            name: first.name.clone(),
            fairshare: band(same().map(|account| &account.fairshare).collect()),
            in_use: band(same().map(|account| &account.in_use).collect()),
        }
    };
    Some(Bands {
        accounts: weeks.first()?.accounts.iter().map(account_bands).collect(),
        in_use: band(weeks.iter().map(|week| &week.in_use).collect()),
        jobs_waiting: band(weeks.iter().map(|week| &week.jobs_waiting).collect()),
    })
}

fn band(series: Vec<&Vec<f32>>) -> Band {
    let mut band = Band::default();
    for point in 0..series.iter().map(|values| values.len()).min().unwrap_or(0) {
        // No curve is negative, so the bits sort as the values do.
        let mut bits: Vec<u32> = series.iter().map(|values| values[point].to_bits()).collect();
        bits.sort_unstable();
        let (last, tenth) = (bits.len() - 1, bits.len() / 10);
        band.low.push(f32::from_bits(bits[tenth]));
        band.median.push(f32::from_bits(bits[last / 2]));
        band.high.push(f32::from_bits(bits[last - tenth]));
    }
    band
}
