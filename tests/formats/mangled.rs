//! No input panics. Real files are cut, spliced and salted at random, and then used.

use fairshare_explorer::formats::{Choices, File, Trace, export, import};
use fairshare_explorer::scenario::Scenario;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::{in_tests, read, recorded};

const SALT: [&str; 24] = [
    "",
    "|",
    ",",
    "\n",
    "\r",
    "\"",
    "'",
    "=",
    ":",
    "[",
    "]",
    "-",
    " ",
    "#",
    "\\",
    "é",
    "0",
    "-1",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "{",
    "_[",
    ".",
];

fn samples() -> Vec<String> {
    let names = "slurm.conf assoc.cfg qos.txt sacct.txt sacct-all-P.txt sacct-raw-P.txt \
        sacctmgr-show-qos.txt sacctmgr-show-assoc-tree-P.txt sshare-a-P.txt \
        scontrol-show-nodes.txt scontrol-show-partition.txt sacct.json";
    let own = [
        in_tests("fixtures/format-1.toml"),
        in_tests("fixtures/format-1.link"),
        "; MaxProcs: 16\n1 0 5 30 12 -1 -1 3 60 -1 1 4 1 -1 1 1 -1 -1\n".to_owned(),
        "submit,duration,gpus,cpus,nodes,reqmem\n13/01/2027 9:00 PM,1 days 02:00:00,3,4,1,2Gc\n"
            .to_owned(),
    ];
    names.split_whitespace().map(recorded).chain(own).collect()
}

fn mangle(mut bytes: Vec<u8>, edits: &[(Index, usize, &str)]) -> Vec<u8> {
    for (at, length, salt) in edits {
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..(at + length).min(bytes.len()), salt.bytes());
    }
    bytes
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(600, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn mangled_files_never_panic(
        text in select(samples()),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(&SALT[..])), 1..5),
        beside_a_cluster: bool,
    ) {
        let mut files = vec![File { name: "mangled".into(), bytes: mangle(text.into(), &edits) }];
        if beside_a_cluster {
            files.push(File { name: "cluster".into(), bytes: recorded("slurm.conf").into() });
        }
        if let Ok(imported) = import(&files, Choices::default()) {
            let _ = export(&Scenario::default(), &imported.scenario);
            if let Some(trace) = imported.trace {
                prop_assert!(trace.workload(&imported.scenario).unwrap().jobs.is_sorted_by_key(|job| job.submit));
            }
        }
    }

    #[test]
    fn mangled_storage_never_panics(
        edits in prop::collection::vec((any::<Index>(), 0..2_usize, select(&SALT[..])), 1..3),
    ) {
        let imported = read(&["user,submit,start,elapsed,gpus\na,0,5,60,1\nb,9,70,60,2"]);
        if let Ok(trace) = Trace::from_bytes(&mangle(imported.trace.unwrap().to_bytes(), &edits)) {
            let _ = (trace.weeks(), trace.workload(&imported.scenario));
        }
    }
}
