//! Lists such as `cpu=12,gres/gpu=1,mem=62.50G`.

use super::Notes;
use super::error::quoted;
use crate::scenario::Tres;

/// The modelled entries of a list, with memory in MiB.
pub fn parse(list: &str) -> Result<Vec<(Tres, u64)>, String> {
    read(list, &mut Notes::default())
}

/// As `sacct` prints AllocTRES: by name, with typed GPUs before their total and no zeros.
pub fn format(counts: &[(Tres, u64)]) -> String {
    let mut items: Vec<String> = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(tres, count)| match tres {
            Tres::Mem => format!("mem={}", format_memory(*count)),
            _ => format!("{tres}={count}"),
        })
        .collect();
    items.sort();
    items.join(",")
}

/// In the largest unit that leaves a whole number or a half, as Slurm does.
pub fn format_memory(mib: u64) -> String {
    let (mut amount, mut unit) = (mib, 0);
    while amount >= 1024 && amount.is_multiple_of(512) && unit < 3 {
        unit += 1;
        if !amount.is_multiple_of(1024) {
            return format!("{}.50{}", amount / 1024, ["M", "G", "T", "P"][unit]);
        }
        amount /= 1024;
    }
    format!("{amount}{}", ["M", "G", "T", "P"][unit])
}

/// Like [`parse`], noting the resources that are left out. An entry of -1 is no entry.
pub(super) fn read(list: &str, notes: &mut Notes) -> Result<Vec<(Tres, u64)>, String> {
    let mut counts = Vec::new();
    for entry in entries(list) {
        let (name, value) = entry?;
        match known(name, notes) {
            Some(_) if value == "-1" => {}
            Some(tres) => {
                let count = if tres == Tres::Mem { memory_mib(value) } else { count(value) };
                counts.push((tres, count.ok_or_else(|| not_a_list(list))?));
            }
            None => {}
        }
    }
    Ok(counts)
}

/// TRESBillingWeights or PriorityWeightTRES. A unit says what the weight is for: `Mem=0.25G` per GiB.
pub(super) fn read_weights(list: &str, notes: &mut Notes) -> Result<Vec<(Tres, f64)>, String> {
    let mut weights = Vec::new();
    for entry in entries(list) {
        let (name, value) = entry?;
        let (weight, unit) = scaled(value).ok_or_else(|| not_a_list(list))?;
        if let Some(tres) = known(name, notes) {
            let base = if tres == Tres::Mem { MIB } else { 1.0 };
            weights.push((tres, weight / unit.map_or(1.0, |unit| unit / base)));
        }
    }
    Ok(weights)
}

pub(super) fn entries(list: &str) -> impl Iterator<Item = Result<(&str, &str), String>> {
    // On pieces this short an array as the pattern is faster than a character.
    list.split([',']).map(str::trim_ascii).filter(|entry| !entry.is_empty()).map(move |entry| {
        let (name, value) = entry.split_once(['=']).ok_or_else(|| not_a_list(list))?;
        Ok((name.trim_ascii_end(), value.trim_ascii_start()))
    })
}

/// A whole number, which may end in K, M, G, T or P for a power of 1024.
pub(super) fn count(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let (number, unit) = scaled(text)?;
        let whole = unit.is_some() || number.fract() == 0.0;
        (number >= 0.0 && whole).then(|| (number * unit.unwrap_or(1.0)).round() as u64)
    })
}

/// A bare number is in MiB already.
pub(super) fn memory_mib(text: &str) -> Option<u64> {
    let (number, unit) = scaled(text.trim_end_matches(['B', 'b']).trim_end_matches('i'))?;
    (number >= 0.0).then(|| (number * unit.map_or(1.0, |unit| unit / MIB)).ceil() as u64)
}

/// The GPUs of a GRES list such as `gpu:h100:8(S:0-1),mps:200`, by type in lower case.
pub(super) fn read_gres(list: &str, notes: &mut Notes) -> Result<Vec<(String, u32)>, String> {
    let bare: String = list.split(['(', ')']).step_by(2).collect::<String>().to_ascii_lowercase();
    let mut gpus = Vec::new();
    for entry in bare.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let entry = entry.trim_start_matches("gres/").trim_start_matches("gres:");
        let mut parts: Vec<&str> = entry.split([':', '=']).filter(|p| *p != "no_consume").collect();
        if parts.first() != Some(&"gpu") {
            notes.leave_out("other GRES");
            continue;
        }
        let number = parts.last().and_then(|last| count(last));
        parts.truncate(parts.len() - usize::from(number.is_some()));
        let number = u32::try_from(number.unwrap_or(1)).ok().filter(|_| parts.len() <= 2);
        let number = number.ok_or_else(|| format!("{} is not like gpu:h100:8", quoted(list)))?;
        gpus.push((parts.get(1).copied().unwrap_or_default().to_owned(), number));
    }
    Ok(gpus)
}

const MIB: f64 = 1024.0 * 1024.0;

fn scaled(text: &str) -> Option<(f64, Option<f64>)> {
    let last = text.bytes().last()?.to_ascii_uppercase();
    let power = b"KMGTP".iter().position(|&unit| unit == last);
    let number: f64 = text[..text.len() - usize::from(power.is_some())].trim().parse().ok()?;
    number.is_finite().then_some((number, power.map(|power| (1024_u64 << (10 * power)) as f64)))
}

fn known(name: &str, notes: &mut Notes) -> Option<Tres> {
    // These are measured, never handed out.
    const MEASURED: [&str; 6] =
        ["energy", "fs/disk", "vmem", "pages", "gres/gpumem", "gres/gpuutil"];
    if MEASURED.contains(&name) {
        return None;
    }
    let tres = name.parse().ok();
    if tres.is_none() {
        notes.leave_out(match name.to_ascii_lowercase().split('/').next() {
            Some("license") => "license",
            Some("gres") => "other GRES",
            _ => "other TRES",
        });
    }
    tres
}

fn not_a_list(list: &str) -> String {
    format!("{} is not a list such as cpu=12,gres/gpu=1,mem=64G", quoted(list))
}
