use fairshare_explorer::scenario::{
    Account, Duration, Limit, LimitValue, QosFlag, Scenario, Shares, Tres,
};

use crate::{assert_refused, read, recorded, try_read};

fn tree(scenario: &Scenario) -> Vec<Account> {
    scenario.accounts.iter().map(|account| Account { demand: None, ..account.clone() }).collect()
}

#[test]
fn each_listing_gives_the_tree_of_the_dump() {
    let expected = tree(&read(&[&recorded("assoc.cfg")]).scenario);
    let names: Vec<&str> = expected.iter().map(|account| account.name.as_str()).collect();
    assert_eq!(names, ["root", "northern-institute", "computational-biology", "lab-ash", "south"]);
    assert_eq!(expected[2].association.shares, Shares::Parent);
    let typed = LimitValue::PerTres([(Tres::GpuType("h200".into()), 4)].into());
    assert_eq!(expected[4].association.limits[&Limit::GrpTRES], typed);
    assert_eq!(expected[4].users[1].partition.as_deref(), Some("gpu"));
    for name in ["sacctmgr-show-assoc-format-P.txt", "sacctmgr-show-assoc-tree-P.txt"] {
        for separator in ["|", "\t", " | ", ";"] {
            let text = recorded(name).replace('|', separator);
            assert_eq!(tree(&read(&[&text]).scenario), expected, "{name} {separator}");
        }
    }
}

#[test]
fn sshare_gives_usage_and_the_tree_that_a_flat_listing_lacks() {
    let flat = recorded("sacctmgr-show-assoc-P.txt");
    assert_refused(&[&flat], "ParentName");
    let accounts = read(&[&recorded("sshare-a-l-P.txt"), &flat]).scenario.accounts;
    assert_eq!(accounts[3].parent, "northern-institute");
    let usage =
        accounts[4].users.iter().map(|user| (user.name.as_str(), user.association.raw_usage));
    assert!(usage.eq([("ada", 40_140.0), ("dee", 1079.0)]));
    assert!(accounts.iter().all(|account| account.association.raw_usage == 0.0));
}

#[test]
fn fixed_width_is_read_unless_it_is_cut_short() {
    let qos = read(&[&recorded("sacctmgr-show-qos.txt")]).scenario.qos;
    assert_eq!(qos, read(&[&recorded("qos.txt")]).scenario.qos);
    let saved = recorded("qos.txt").replace('|', "\",\"").replace('\n', "\"\r\n\"");
    assert_eq!(qos, read(&[&format!("\"{saved}Total\",100\r\n")]).scenario.qos);
    assert_eq!(qos[0].limits[&Limit::MaxSubmitPU], LimitValue::Count(200));
    assert_eq!(qos[1].limits[&Limit::MaxWall], LimitValue::Count(1440));
    assert_eq!((qos[1].usage_factor, &qos[1].flags), (2.0, &[QosFlag::DenyOnLimit].into()));
    assert_refused(&[&recorded("sshare-a.txt")], "line 6: Account is cut short");
    assert_refused(&[&recorded("sacctmgr-show-assoc.txt")], "sacctmgr -P show assoc");
    let part = read(&["\
[me@login ~]$ sshare -A lab
 Account       User  RawShares  RawUsage  ...
 ------- ---------- ---------- ---------  ...
 lab                        40       900  ...
  lab           ann          1       600  ...
"]);
    let lab = &part.scenario.accounts[1];
    assert_eq!((lab.association.raw_usage, lab.users[0].association.raw_usage), (300.0, 600.0));
}

#[test]
fn reads_a_dump_with_qos_and_edits_of_the_list() {
    let imported = read(&["\
QOS - 'low':PreemptExemptTime=90:UsageThreshold=0.5:MaxTRESPerUser=gres/gpu:a100=2,mem=1.50T
QOS - 'part':Flags='Relative':GrpTRES=cpu=50
Cluster - 'c':QOS='low,normal'
Parent - root
Account - 'Lab':Description='Bob's: lab':QOS='+high,-low':GrpWall=10:GrpCPUs=64
Parent - \"lab\"
User - 'zed':fairshare=parent:MaxWallDurationPerJob=720
User - 'ann'
"]);
    let Scenario { qos, accounts, .. } = &imported.scenario;
    assert_eq!(qos[0].preempt_exempt_time, Some(Duration(90)));
    let per_user = [(Tres::Mem, 1_572_864), (Tres::GpuType("a100".into()), 2)];
    assert_eq!(qos[0].limits[&Limit::MaxTRESPU], LimitValue::PerTres(per_user.into()));
    assert!(qos[1].limits.is_empty());
    let lab = &accounts[1];
    assert_eq!(lab.association.qos, Some(vec!["high".into(), "normal".into()]));
    assert_eq!(
        lab.association.limits[&Limit::GrpTRES],
        LimitValue::PerTres([(Tres::Cpu, 64)].into())
    );
    assert_eq!(lab.users[1].association.limits[&Limit::MaxWall], LimitValue::Count(720));
    let notes = imported.notes.not_modelled().join("\n");
    assert!(
        ["GrpWall", "UsageThreshold", "Relative"].iter().all(|it| notes.contains(it)),
        "{notes}"
    );
}

#[test]
fn refuses_what_gives_no_tree() {
    assert_refused(&["Cluster - 'a'\nCluster - 'b'"], "line 2: this mixes the clusters");
    assert_refused(&["Cluster - 'a'\nParent - 'gone'"], "line 2: no line above adds");
    assert_refused(&["Account|ParentName|User|Share\na|b||1\nb|a||1"], "lies below itself");
    assert_refused(&["Account|User|RawShares\nlab||5\n lab||1"], "line 3: the account");
    assert_refused(&["Account|User|RawShares\n"], "no row follows");
    assert_refused(&["Cluster|User|QOS\nc|ann|normal"], "no Account column");
    assert_refused(&["root|||0.000000|500||\n root|ann|1|0.100000|0|0.0|1.0"], "sshare -a");
    assert_refused(&["add account lab Fairshare=3"], "sacctmgr dump");
    let many: String = (0..50_001).map(|number| format!("User - 'u{number}'\n")).collect();
    assert_refused(&[&many], "more than 50000 associations");
}

#[test]
fn a_spreadsheets_thousands_are_read() {
    let listed = |shares: &str, usage: &str, norm: &str| {
        let text =
            format!("Account;User;RawShares;NormShares;RawUsage\nlab;ann;{shares};{norm};{usage}");
        let ann = try_read(&[&text])?.scenario.accounts[1].users[0].association.clone();
        Ok::<_, fairshare_explorer::formats::Error>((ann.shares, ann.raw_usage))
    };
    assert_eq!(listed("2,000", "100,959", "0.5"), Ok((Shares::Count(2000), 100_959.0)));
    assert_eq!(listed("2.000", "1,5E+11", "0,5"), Ok((Shares::Count(2000), 1.5e11)));
    assert_eq!(listed("2,000", "100 959", "0,5"), Ok((Shares::Count(2), 100_959.0)));
    assert!(listed("2,000", "0", "1").unwrap_err().cause.contains("thousands"));
}

#[test]
fn a_lineage_or_a_parent_id_gives_the_tree() {
    for rows in [
        "Account|User|Share|Lineage\nroot||1|/\nsci||5|/sci/\nlab||9|/sci/lab/\nlab|ann|1|/sci/lab/0-ann/",
        "Account|User|Share|ID|Par ID\nlab||9|7|3\nlab|ann|1|8|7\nroot||1|1|0\nsci||5|3|1",
    ] {
        let accounts = read(&[rows]).scenario.accounts;
        let tree = [("root", ""), ("sci", "root"), ("lab", "sci")];
        assert!(accounts.iter().map(|it| (&*it.name, &*it.parent)).eq(tree), "{rows}");
    }
}

#[test]
fn usage_of_accounts_alone_takes_the_place_of_an_invented_history() {
    let scenario =
        read(&["Account|User|RawShares|RawUsage\nroot|||1000\n a||3|900\n b||1|100"]).scenario;
    let histories: Vec<f64> = scenario.appetites().map(|(_, it)| it.history.week).collect();
    assert_eq!((scenario.accounts[1].association.raw_usage, histories), (900.0, vec![0.0; 2]));
}

#[test]
fn a_pasted_listing_keeps_its_tree() {
    let clean = "Account|User|RawShares|RawUsage\nroot|||30\n sci||5|30\n  phys||2|30\n   phys|ann|1|30\n art||4|0\n";
    let ruled = "Account   User  RawShares  RawUsage\n-------  -----  ---------  --------\n\
                 root                             30\n sci                    5        30\n\
                 \x20 phys                  2        30\n art                    4         0\n";
    let each_line = |change: &dyn Fn(&str) -> String| clean.lines().map(change).collect::<String>();
    for pasted in [
        clean.replace("  ", "\u{a0} "),
        clean.replace(' ', "\u{a0}"),
        each_line(&|line| format!("    {line}\n")),
        each_line(&|line| format!("\"{line}\"\n")),
        ruled.replace("  ", "\u{a0} "),
    ] {
        let accounts = read(&[&pasted]).scenario.accounts;
        let tree = [("root", ""), ("art", "root"), ("sci", "root"), ("phys", "sci")];
        assert!(accounts.iter().map(|it| (&*it.name, &*it.parent)).eq(tree), "{pasted}");
    }
}

#[test]
fn a_row_that_a_spreadsheet_quoted_whole_is_split() {
    let text =
        "Name|Priority|Flags|MaxWall|\nnormal|0|||\n\"big|10|DenyOnLimit,NoDecay|01:00:00|\"";
    let qos = read(&[text]).scenario.qos;
    let big = qos.iter().find(|it| it.name == "big").unwrap();
    assert_eq!((big.priority, big.flags.len()), (10, 2));
}

#[test]
fn a_prompt_may_follow_a_dump_but_a_broken_line_may_not() {
    let dump = "Cluster - 'c':Fairshare=1\nParent - 'root'\nAccount - 'a':Fairshare=5\n";
    let accounts = read(&[&format!("{dump}[me@login1 ~]$ ")]).scenario.accounts;
    assert_eq!(accounts[1].association.shares, Shares::Count(5));
    assert_refused(&[&format!("{dump}Acount - 'b'")], "not a line of a dump");
}

#[test]
fn two_exports_in_one_file_are_refused_at_the_second() {
    let exports = [
        "NodeName=n1 CPUs=8\nPartitionName=p Nodes=ALL\n",
        "Cluster - 'c':Fairshare=1\nAccount - 'a':Fairshare=5\n",
        "Account|User|Share|ParentName\nlab||1|root\n",
        "Name|Priority|MaxWall\nnormal|0|\n",
        "Account|User|RawShares|RawUsage\nroot|||30\n",
    ];
    for (one, other) in exports.iter().flat_map(|one| exports.iter().map(move |it| (one, it))) {
        if one != other {
            assert_refused(&[&format!("{one}{other}")], "line 3: another export");
        }
    }
    let jobs = "JobID|User|Submit|Elapsed|AllocCPUS\n1|ann|2027-01-13T09:00:00|01:00:00|4\n";
    assert_refused(&[&format!("{}{jobs}", exports[0])], "line 3: another export");
}

#[test]
fn rows_that_would_overwrite_each_other_are_refused() {
    let shares = "Account|User|RawShares|RawUsage\nroot|||10\n lab||1|10\n  lab|ann|7|1\n";
    assert_refused(&[&format!("{shares}  lab|ann|3|9")], "sshare -a -l -m");
    assert_refused(
        &[&format!("CLUSTER: one\n{shares}\nCLUSTER: two\n{shares}")],
        "mixes the clusters",
    );
    assert_refused(
        &["Cluster|Account|User|Share\nhpc2|root||1\nhpc|root||1"],
        "mixes the clusters",
    );
}

#[test]
fn what_slurm_leaves_unsaid_is_supplied() {
    let dump = "QOS - 'short':MaxJobsPU=1\nCluster - 'c':Fairshare=1\nAccount - 'a':Fairshare=5";
    assert!(read(&[dump]).scenario.qos.iter().map(|qos| &qos.name).eq(["normal", "short"]));
    assert_eq!(read(&["User|Account|Share\nann|lab|1\nzed||"]).counts.users, 1);
    let shares = "Account|User|RawShares|GrpTRESMins\nroot|||\n lab||1|cpu=600";
    let lab = &read(&[shares]).scenario.accounts[1].association;
    assert_eq!(lab.limits[&Limit::GrpTRESMins], LimitValue::PerTres([(Tres::Cpu, 600)].into()));
}
