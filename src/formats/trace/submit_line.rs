//! The options of `sbatch`, `srun` and `salloc` that TRES lists do not show.

use serde::{Deserialize, Serialize};

use super::store::{Name, Trace};
use crate::formats::tres_list::memory_mib;
use crate::scenario::Memory;

/// Options inside a job's script are not on its command line, so a missing one proves nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    /// The upper end of `-N`.
    pub max_nodes: Option<u32>,
    pub tasks: Option<u32>,
    pub tasks_per_node: Option<u32>,
    pub cpus_per_task: Option<u32>,
    pub cpus_per_gpu: Option<u32>,
    pub memory: Option<Memory>,
    pub node_list: Option<Name>,
    /// Once a job has started, `sacct` shows only the partition that it ran in.
    pub partitions: Option<Name>,
    pub nice: i32,
    /// `--gpus`, which counts for the job and not for each node.
    pub gpus_in_total: bool,
    pub exclusive: bool,
    pub held: bool,
    pub no_requeue: bool,
}

/// Short options that take a value, with the long names of those that matter here.
const SHORT: [(char, &str); 8] = [
    ('p', "partition"),
    ('N', "nodes"),
    ('n', "ntasks"),
    ('c', "cpus-per-task"),
    ('G', "gpus"),
    ('w', "nodelist"),
    ('x', "exclude"),
    ('C', "constraint"),
];

/// Long options whose value, if they have one, follows an `=`.
#[rustfmt::skip]
const FLAGS: [&str; 29] = [
    "contiguous", "exclusive", "get-user-env", "hold", "ignore-pbs", "immediate",
    "kill-on-bad-exit", "label", "nice", "no-kill", "no-requeue", "no-shell", "overcommit",
    "overlap", "oversubscribe", "parsable", "preserve-env", "propagate", "pty", "quiet",
    "reboot", "requeue", "spread-job", "test-only", "unbuffered", "use-min-nodes", "verbose",
    "wait", "x11",
];

/// `sacct` drops the quotes, so a word that is no option may be the rest of a job's name or the
/// script. Only the script ends the options.
pub fn read(line: &str, trace: &mut Trace) -> Options {
    let mut options = Options::default();
    let mut words = line.split_ascii_whitespace().skip(1);
    let mut in_free_text = false;
    while let Some(word) = words.next() {
        let (name, attached) = if let Some(long) = word.strip_prefix("--") {
            long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)))
        } else if let Some(letter) = word.strip_prefix('-').and_then(|rest| rest.chars().next()) {
            let name = match (letter, SHORT.iter().find(|(short, _)| *short == letter)) {
                (_, Some((_, long))) => long,
                ('H', _) => "hold",
                ('J', _) => "job-name",
                ('h' | 'I' | 'k' | 'K' | 'l' | 'O' | 'Q' | 's' | 'u' | 'v' | 'W', _) => "quiet",
                _ => "",
            };
            (name, Some(&word[1 + letter.len_utf8()..]).filter(|value| !value.is_empty()))
        } else if in_free_text && !word.contains(['.', '/']) {
            continue;
        } else {
            break;
        };
        let is_flag = || FLAGS.contains(&name);
        let value = attached.or_else(|| if is_flag() { None } else { words.next() });
        if name == "wrap" {
            break;
        }
        in_free_text = name == "job-name" || name == "comment";
        apply(&mut options, name, value.unwrap_or_default(), trace);
    }
    options
}

fn apply(options: &mut Options, name: &str, value: &str, trace: &mut Trace) {
    let count = |text: &str| text.parse().ok().filter(|&count: &u32| count > 0);
    let memory = || memory_mib(value).and_then(|mib| u32::try_from(mib).ok());
    match name {
        "nodes" => options.max_nodes = value.rsplit('-').next().and_then(count),
        "ntasks" => options.tasks = count(value),
        "ntasks-per-node" | "tasks-per-node" => options.tasks_per_node = count(value),
        "cpus-per-task" => options.cpus_per_task = count(value),
        "cpus-per-gpu" => options.cpus_per_gpu = count(value),
        "mem" => options.memory = memory().map(Memory::PerNode),
        "mem-per-cpu" => options.memory = memory().map(Memory::PerCpu),
        "mem-per-gpu" => options.memory = memory().map(Memory::PerGpu),
        "nodelist" => options.node_list = Some(trace.intern(value)),
        "partition" if value.contains(',') => options.partitions = Some(trace.intern(value)),
        "nice" => options.nice = value.parse().unwrap_or(100),
        "gpus" => options.gpus_in_total = true,
        "exclusive" if value.is_empty() => options.exclusive = true,
        "exclusive" => trace.notes.leave_out("ExclusiveUser"),
        "hold" => options.held = true,
        "no-requeue" => options.no_requeue = true,
        "constraint" => trace.notes.leave_out("--constraint"),
        "exclude" => trace.notes.leave_out("--exclude"),
        "reservation" => trace.notes.leave_out("Reservation"),
        _ => {}
    }
}
