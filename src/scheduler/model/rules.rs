//! Each limit as a row: what it measures, over which jobs, and what overrides it.

use crate::scenario::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// Jobs that wait or run.
    Submitted,
    /// Waiting jobs whose age grows.
    Accruing,
    Running,
    /// TRES that running jobs hold.
    Held,
    /// Distinct nodes that running jobs are on.
    Nodes,
    /// TRES-seconds still promised to running jobs.
    Promised,
    /// Decayed TRES-seconds.
    Used,
    // The rest look at one job alone.
    JobWall,
    JobTres,
    JobTresMinutes,
    JobTresPerNode,
    JobTresAtLeast,
}

/// Which of the jobs under a QOS or association are counted together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Group,
    PerUser,
    PerAccount,
    /// An association's value is inherited, and binds each leaf by itself.
    PerLeaf,
    /// Inherited in the same way, and nothing is counted.
    PerJob,
}

pub struct Rule {
    pub limit: Limit,
    pub measure: Measure,
    pub scope: Scope,
    /// Besides the limit itself: a QOS that sets one of these lifts it from every association.
    pub replaced_by: &'static [Limit],
}

const fn rule(limit: Limit, measure: Measure, scope: Scope) -> Rule {
    Rule { limit, measure, scope, replaced_by: &[] }
}

/// In the order in which Slurm tests them at each level.
pub const RULES: [Rule; 22] = {
    use Limit::*;
    use Measure::*;
    use Scope::*;
    [
        rule(GrpSubmitJobs, Submitted, Group),
        rule(MaxSubmitPU, Submitted, PerUser),
        rule(MaxSubmitPA, Submitted, PerAccount),
        Rule {
            replaced_by: &[MaxSubmitPU, MaxSubmitPA],
            ..rule(MaxSubmitJobs, Submitted, PerLeaf)
        },
        rule(GrpJobs, Running, Group),
        rule(MaxJobsPA, Running, PerAccount),
        rule(MaxJobsPU, Running, PerUser),
        Rule { replaced_by: &[MaxJobsPU, MaxJobsPA], ..rule(MaxJobs, Running, PerLeaf) },
        rule(MaxWall, JobWall, PerJob),
        rule(GrpTRESMins, Used, Group),
        rule(GrpTRES, Held, Group),
        rule(GrpTRESRunMins, Promised, Group),
        rule(MaxTRESMins, JobTresMinutes, PerJob),
        rule(MaxTRES, JobTres, PerJob),
        rule(MaxTRESPerNode, JobTresPerNode, PerJob),
        rule(MinTRES, JobTresAtLeast, PerJob),
        rule(MaxTRESPA, Held, PerAccount),
        rule(MaxTRESPU, Held, PerUser),
        rule(GrpJobsAccrue, Accruing, Group),
        rule(MaxJobsAccruePA, Accruing, PerAccount),
        rule(MaxJobsAccruePU, Accruing, PerUser),
        rule(MaxJobsAccrue, Accruing, PerLeaf),
    ]
};
