use fairshare_explorer::analysis::{AccountFigures, Figures, Ledger, Unit};
use fairshare_explorer::scenario::{HOUR, Limit, LimitValue, Partition, ROOT, Shares, Tres};
use fairshare_explorer::simulation::{Idle, Sample};
use fairshare_explorer::workload::{Outage, Recorded};

use crate::schedule::{Schedule, assert_close};

const H: f64 = HOUR as f64;

fn column(figures: &Figures, value: fn(&AccountFigures) -> f64) -> Vec<f64> {
    figures.accounts.iter().map(value).collect()
}

#[test]
fn waits_are_weighted_by_gpus_and_followed_past_the_end() {
    let schedule = Schedule::flat().submit("a", 4, -5, 1).start(2, 0); // Of the warm-up.
    let schedule = schedule.submit("a", 1, 0, 1).start(0, 0).submit("a", 3, 1, 1).start(3, 0);
    let schedule = schedule.submit("b", 0, 2, 1).start(3, 0).submit("b", 8, 9, 1).start(29, 0);
    let figures = schedule.submit("b", 8, 10, 1).figures(); // Of the next period.
    assert_eq!((figures.jobs.submitted, figures.jobs.started), (4, 4));
    let waits = &figures.wait_seconds;
    let mean = (3.0 * 2.0 + 8.0 * 20.0) / 12.0;
    assert_close([waits.gpu_weighted_mean, waits.p95, waits.median], &[mean * H, 20.0 * H, H]);
    assert_eq!(waits.distribution, [1, 0, 0, 2, 0, 1, 0, 0]);
    assert_close(column(&figures, |a| a.wait_seconds.gpu_weighted_mean / H), &[1.5, 20.0]);
    let names: Vec<_> = figures.job_sizes.iter().map(|size| size.name.as_str()).collect();
    assert_eq!(names, ["no GPU", "1 GPU", "2 to 4 GPUs", "5 to 8 GPUs"]);
    let means = figures.job_sizes.iter().map(|size| size.wait_seconds.gpu_weighted_mean / H);
    assert_close(means, &[1.0, 0.0, 2.0, 20.0]);
}

#[test]
fn starving_or_refusing_a_job_is_worse_than_any_start() {
    let base = || Schedule::flat().submit("a", 8, 0, 10).start(0, 0).submit("b", 8, 4, 3);
    let (late, starved, refused) =
        (base().start(300, 1).figures(), base().figures(), base().refuse().figures());
    for figures in [&starved, &refused] {
        assert_close([figures.wait_seconds.p95], &[(6.0 + 14.0 * 24.0) * H]);
        assert!(figures.wait_seconds.gpu_weighted_mean > late.wait_seconds.gpu_weighted_mean);
        assert_eq!(figures.jobs.waiting_at_end, 1);
        assert_close([figures.share_gap], &[24.0 / 80.0]);
    }
    assert!(starved.sentence().starts_with("Still waiting 14 days later: 1 job."));
    let lead = "Can never start: 1 job (24 GPU-hours) of b-user in b (PartitionConfig).";
    assert!(refused.sentence().starts_with(lead), "{}", refused.sentence());
}

#[test]
fn a_cancelled_job_waited_until_it_left_and_a_requeued_one_waits_again() {
    let mut schedule = Schedule::flat().submit("a", 1, 1, 1).submit("b", 1, 1, 4);
    schedule.workload.jobs[0].cancel = Some(4 * HOUR);
    let figures = schedule.start(2, 0).preempt(3).start(8, 0).figures();
    assert_eq!((figures.jobs.cancelled, figures.jobs.preempted), (1, 1));
    assert_close(column(&figures, |a| a.wait_seconds.median / H), &[3.0, 1.0 + 5.0]);
}

#[test]
fn utilization_is_by_type_over_the_time_available() {
    let mut schedule =
        Schedule::flat().submit("a", 4, -2, 7).start(-2, 0).submit("b", 8, 0, 20).start(8, 1);
    for (start, end) in [(0, 4), (2, 6)] {
        let (start, end) = (start * HOUR, end * HOUR);
        schedule.workload.outages.push(Outage { node_group: "h200".into(), count: 1, start, end });
    }
    let idle = Idle { nothing_waiting: 3, fragments: 1, ..Idle::default() };
    let (factor, level_fs) = (vec![0.5; 3], vec![f32::INFINITY; 3]);
    schedule.samples.push(Sample { time: 0, factor, level_fs, jobs_waiting: 0, idle });
    let figures = schedule.figures();
    assert_close(figures.gpu_types.iter().map(|each| each.utilization), &[20.0 / 80.0, 0.5]);
    assert_close([figures.utilization], &[36.0 / 112.0]);
    assert_close([figures.idle.nothing_waiting, figures.idle.fragments], &[57. / 112., 19. / 112.]);

    let curves = schedule.curves(None, 4);
    assert_eq!(curves.capacity, [8.0, 8.0, 12.8, 16.0]);
    assert_eq!(curves.accounts[0].in_use, [4.0, 4.0, 0.0, 0.0]);
    assert_eq!(curves.gpu_types[1].in_use, [0.0, 0.0, 0.0, 6.4]);
    assert!(curves.accounts[0].level_fs.iter().all(|value| value.is_finite()));
}

#[test]
fn a_cluster_without_gpus_is_counted_in_cpus() {
    let mut schedule = Schedule::flat().submit("a", 4, 0, 10).start(0, 0);
    schedule.scenario.nodes.iter_mut().for_each(|group| group.gpus = 0);
    let figures = schedule.figures();
    assert_eq!((figures.unit, figures.job_sizes[0].name.as_str()), (Unit::Cpu, "2 to 16 CPUs"));
    assert_close([figures.utilization, figures.accounts[0].gpu_hours], &[0.25, 40.0]);
}

fn tiers() -> Schedule {
    Schedule::new(&[("t", ROOT, 3), ("c", ROOT, 1), ("a", "t", 1), ("b", "t", 1)])
        .submit("a", 1, 0, 10)
        .start(0, 0)
        .submit("b", 7, 0, 10)
        .start(0, 0)
        .submit("c", 8, 0, 10)
        .start(0, 1)
        .submit("b", 8, 0, 10)
        .start(10, 1)
}

#[test]
fn entitlement_is_water_filled_down_the_tree() {
    // Of 160 GPU-hours t is due 120. a asks for only 10, so b is due 110, and gets 70.
    let figures = tiers().figures();
    assert_close(column(&figures, |a| a.target_share), &[0.75, 0.25, 0.375, 0.375]);
    assert_close(column(&figures, |a| a.entitled_share * 160.0), &[120.0, 40.0, 10.0, 110.0]);
    assert_close(column(&figures, |a| a.received_share * 160.0), &[80.0, 80.0, 10.0, 70.0]);
    assert_close([figures.share_gap, figures.share_gap_repaid], &[0.25, 0.0]);

    let in_use =
        |parent| tiers().curves(parent, 1).accounts.into_iter().map(|a| a.in_use[0].into());
    assert_close(in_use(None), &[8.0, 8.0]);
    assert_close(in_use(Some("t")), &[1.0, 7.0]);
}

#[test]
fn a_parent_share_lifts_the_children_a_level() {
    let mut schedule = tiers();
    schedule.scenario.accounts[1].association.shares = Shares::Parent;
    let figures = schedule.figures();
    assert_close(column(&figures, |a| a.target_share * 3.0), &[2.0, 1.0, 1.0, 1.0]);
    assert_close(column(&figures, |a| a.entitled_share * 160.0), &[85.0, 75.0, 10.0, 75.0]);
}

#[test]
fn a_shortfall_after_over_use_is_a_repayment() {
    let mut schedule = tiers();
    schedule.opening_usage = vec![100.0, 50.0, 50.0, 0.0, 50.0];
    assert_close([schedule.figures().share_gap_repaid], &[0.5 - 0.375]);
}

#[test]
fn an_account_that_asks_for_little_is_not_wronged_and_no_share_gets_what_is_left() {
    let schedule = Schedule::new(&[("a", ROOT, 9), ("b", ROOT, 0)]);
    let figures = schedule.submit("a", 2, 0, 10).start(0, 0).submit("b", 8, 0, 10).start(0, 1);
    let figures = figures.figures();
    assert_close(column(&figures, |a| a.target_share), &[1.0, 0.0]);
    assert_close(column(&figures, |a| a.entitled_share), &[0.2, 0.8]);
    assert_close([figures.share_gap], &[0.0]);
}

#[test]
fn time_at_the_ceiling_includes_time_with_no_room_for_a_waiting_job() {
    // Hours 0 to 2 full; 2 to 3 at 6 with nothing waiting; 3 to 5 at 6 with 4 waiting.
    let schedule = Schedule::flat().ceiling(1, 8).submit("a", 6, 0, 5).start(0, 0);
    let schedule = schedule.submit("a", 2, 0, 2).start(0, 0).submit("a", 4, 3, 1).start(5, 0);
    let account = &schedule.figures().accounts[0];
    assert_eq!((account.peak_gpus, account.hours_at_ceiling), (8, 4.0));

    // With no ceiling until hour 4, only the hour after that counts.
    let earlier = Schedule::flat().scenario;
    let ledger = Ledger::new(&schedule.scenario, schedule.run()).changed_from(&earlier, 4 * HOUR);
    let account = &ledger.figures().accounts[0];
    assert_eq!((account.peak_gpus, account.hours_at_ceiling), (8, 1.0));
}

#[test]
fn a_ceiling_above_an_account_counts_while_the_account_has_jobs_under_it() {
    // The tier is full from 0 to 3. Its project b waits from 1 to 3, and then runs below it.
    let tier = Schedule::new(&[("t", ROOT, 1), ("a", "t", 1), ("b", "t", 1), ("c", "t", 1)]);
    let tier = tier.ceiling(1, 8).submit("a", 8, 0, 3).start(0, 0).submit("b", 2, 1, 4).start(3, 0);
    let accounts = tier.figures().accounts;
    assert_close(accounts.iter().map(|it| it.hours_at_ceiling), &[3.0, 3.0, 2.0, 0.0]);
    assert!(accounts.iter().all(|account| account.ceiling == Some(8)));
}

#[test]
fn a_qos_gives_a_ceiling_to_each_account_or_one_for_all() {
    // Both hold 4 from 0, a until 5 and b until 2; a's own ceiling is 4 too.
    let hours = |limit: Limit, gpus: u64| {
        let schedule = Schedule::flat().ceiling(1, 4).submit("a", 4, 0, 5).start(0, 0);
        let mut schedule = schedule.submit("b", 4, 0, 2).start(0, 0);
        let scenario = &mut schedule.scenario;
        scenario.partitions = vec![Partition { qos: Some("normal".into()), ..<_>::default() }];
        scenario.qos[0].limits.insert(limit, LimitValue::PerTres([(Tres::Gpu, gpus)].into()));
        schedule.figures().accounts.into_iter().map(|account| account.hours_at_ceiling)
    };
    assert_close(hours(Limit::MaxTRESPA, 4), &[5.0, 2.0]);
    assert_close(hours(Limit::MaxTRESPA, 8), &[5.0, 0.0]);
    // A QOS's GrpTRES takes the place of the account's.
    assert_close(hours(Limit::GrpTRES, 8), &[2.0, 2.0]);
}

#[test]
fn a_backlog_that_grows_is_said() {
    let figures = tiers().figures();
    assert!(!figures.backlog.growing, "the queue is empty at the end");
    let figures = tiers().submit("c", 8, 1, 10).start(10, 0).submit("c", 8, 2, 5).start(20, 0);
    let figures = figures.figures();
    assert_close([figures.backlog.load, figures.backlog.closing_gpu_hours], &[360.0 / 160.0, 40.0]);
    assert!(figures.sentence().contains("grows without end"));
}

#[test]
fn one_very_long_job_that_waits_is_no_trend() {
    // Of the 160 GPU-hours that there are, it could use 10.
    let backlog = Schedule::flat().submit("a", 1, 1, 5000).figures().backlog;
    assert_close([backlog.closing_gpu_hours], &[5000.0]);
    assert!(!backlog.growing);
}

#[test]
fn recorded_starts_are_set_beside_simulated_ones() {
    let mut schedule = Schedule::flat().submit("a", 8, 0, 4).start(1, 0).submit("b", 1, 0, 1);
    let started = Recorded { start: Some(8 * HOUR), ..Recorded::default() };
    schedule.workload.recorded = vec![started, Recorded::default()];
    let recorded = schedule.figures().recorded.unwrap();
    let waits = [recorded.wait_seconds, recorded.simulated_wait_seconds];
    assert_close(waits.map(|each| each.gpu_weighted_mean / H), &[8.0, 1.0]);
    assert_close([recorded.jobs.into(), recorded.utilization], &[1.0, 0.1]);
}

#[test]
fn an_empty_cluster_has_plain_zeros() {
    let mut schedule = Schedule::new(&[]);
    schedule.scenario.nodes.clear();
    assert_eq!(schedule.figures().sentence(), "No job is submitted in this period.");
    let text = serde_json::to_string(&schedule.figures()).unwrap();
    assert_eq!(serde_json::from_str::<Figures>(&text).unwrap(), schedule.figures());
    assert_eq!(schedule.curves(Some("gone"), 0).in_use, [0.0]);
}
