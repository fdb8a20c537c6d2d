//! From the cells of one row to what its job asked for and held.

use std::borrow::Cow;

use super::columns::Field;
use super::row::{Result, Values, is_missing};
use super::store::{Shape, Size, Trace};
use super::submit_line;
use crate::formats::error::quoted;
use crate::formats::numbers::{decimal, not_a, number};
use crate::formats::{Notes, commands, tres_list};
use crate::scenario::Tres;

pub fn lower_case(text: &str) -> Cow<'_, str> {
    if text.chars().any(char::is_uppercase) { text.to_lowercase().into() } else { text.into() }
}

pub fn read_shape(values: &Values, memory_unit: Option<i64>, trace: &mut Trace) -> Result<Shape> {
    let mut tres = |field| {
        Ok::<_, String>(values.read(field, |text| read_size(text, trace))?.unwrap_or_default())
    };
    let (mut requested, mut allocated) = (tres(Field::RequestedTres)?, tres(Field::AllocatedTres)?);
    let count = |field| {
        let read = |text: &str| match text.ends_with(['K', 'M']) {
            true => tres_list::count(text).map_or_else(|| number(text), |count| Ok(count as u32)),
            // ReqNodes may be a range.
            false => number(
                text.split_once('-')
                    .filter(|_| field == Field::RequestedNodes)
                    .map_or(text, |it| it.0),
            ),
        };
        Ok::<u32, String>(values.read(field, read)?.unwrap_or(0))
    };
    if !requested.is_known() {
        (requested.nodes, requested.cpus) =
            (count(Field::RequestedNodes)?, count(Field::RequestedCpus)?);
    }
    if !allocated.is_known() && values.get(Field::RequestedTres).is_empty() {
        (allocated.nodes, allocated.cpus) = (count(Field::Nodes)?, count(Field::Cpus)?);
    }
    let size =
        if allocated.is_known() || !requested.is_known() { &mut allocated } else { &mut requested };
    if size.memory_mib == 0 && values.get(Field::RequestedTres).is_empty() {
        let read = |text: &str| match (memory_unit, decimal(text), requested_memory(text, size)) {
            (Some(mib), Some(count), _) => Ok((count * mib as f64).ceil() as u64),
            (Some(_), None, None) => Err(not_a("an amount of memory", text)),
            // ReqMem has oddities such as "0?".
            (.., mib) => Ok(mib.unwrap_or(0)),
        };
        size.memory_mib = values.read(Field::Memory, read)?.unwrap_or(0);
    }
    if size.gpus == 0 {
        let (total, gpu_type) = read_gpus(values, size.nodes.max(1), &mut trace.notes)?;
        size.gpus = total;
        let named =
            Some(values.get(Field::GpuType)).filter(|it| !is_missing(it)).unwrap_or(&gpu_type);
        if size.gpus > 0 && !named.is_empty() {
            size.gpu_types.push((trace.intern(&lower_case(named)), size.gpus));
        }
    }
    Ok(Shape {
        task_range: None,
        partitions: trace.intern(values.get(Field::Partition)),
        qos: trace.intern(&lower_case(values.get(Field::Qos))),
        requested,
        allocated,
        options: submit_line::read(values.get(Field::SubmitLine), trace),
    })
}

/// The job's GPUs in all and their type, from columns that hold a number or a GRES list.
fn read_gpus(values: &Values, nodes: u32, notes: &mut Notes) -> Result<(u32, String)> {
    let mut read = |field, times: u32| {
        let gpus = values.read(field, |text| {
            if !text.contains(':') && text.starts_with(|first: char| first.is_ascii_digit()) {
                return Ok((number::<u32>(text)?.saturating_mul(times), String::new()));
            }
            // Older releases say what a request is for, and some give a hash in place of `gpu`.
            let (list, times) = text.strip_prefix("PER_JOB:").map_or((text, times), |it| (it, 1));
            let list = list.replace("PER_NODE:", "").replace("7696487:", "gpu:");
            match tres_list::read_gres(&list, notes)?.into_iter().next() {
                Some((gpu_type, count)) => Ok((count.saturating_mul(times), gpu_type)),
                None if list.contains("gpu") || (field == Field::Gpus && !list.contains(':')) => {
                    Err(format!("{} does not say how many GPUs the job has", quoted(text)))
                }
                None => Ok((0, String::new())),
            }
        });
        gpus.map(Option::unwrap_or_default)
    };
    match (read(Field::Gpus, 1)?, read(Field::Gres, nodes)) {
        ((0, _), asked) => asked,
        ((total, held), Ok((_, asked))) if held.is_empty() => Ok((total, asked)),
        (held, _) => Ok(held),
    }
}

fn read_size(list: &str, trace: &mut Trace) -> Result<Size> {
    if list.starts_with(|first: char| first.is_ascii_digit()) && list.contains('=') {
        return Err(format!(
            "{} has the database's numbers in place of names. Export the jobs with: {}",
            quoted(list),
            commands::JOBS
        ));
    }
    let mut size = Size::default();
    for (tres, count) in tres_list::read(list, &mut trace.notes)? {
        let small = u32::try_from(count).unwrap_or(u32::MAX);
        match tres {
            Tres::Cpu => size.cpus = small,
            Tres::Mem => size.memory_mib = count,
            Tres::Node => size.nodes = small,
            Tres::Gpu => size.gpus = small,
            Tres::GpuType(name) => size.gpu_types.push((trace.intern(&name), small)),
            Tres::Billing => {}
        }
    }
    // The untyped count includes the typed ones.
    let typed = size.gpu_types.iter().fold(0, |sum, (_, count)| count.saturating_add(sum));
    size.gpus = size.gpus.max(typed);
    Ok(size)
}

/// ReqMem: a total, or before Slurm 21.08 an amount for each node (`n`) or CPU (`c`).
fn requested_memory(text: &str, size: &Size) -> Option<u64> {
    let times = match text.bytes().last()? {
        b'n' => size.nodes,
        b'c' => size.cpus,
        _ => 1,
    };
    let mib = tres_list::memory_mib(text.trim_end_matches(['n', 'c']))?;
    // Some releases let the flag for "per CPU" through as the top bit.
    (mib < 1 << 31).then(|| mib * u64::from(times.max(1)))
}
