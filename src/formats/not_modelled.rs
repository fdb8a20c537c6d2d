//! Everything that Slurm does and the model does not.

pub struct Feature {
    pub name: &'static str,
    /// What the simulation does in its place.
    pub instead: &'static str,
    /// The settings, flags and signs that show it in use, separated by commas.
    pub signs: &'static str,
}

const fn feature(name: &'static str, instead: &'static str, signs: &'static str) -> Feature {
    Feature { name, instead, signs }
}

/// The last entry takes whatever the readers do not know.
#[rustfmt::skip]
pub const NOT_MODELLED: &[Feature] = &[
    feature("reservations", "every node is open to every job at all times", "Reservation,ReqResv,RequiresReservation,ResvOverRun"),
    feature("licences", "jobs never wait for one", "Licenses,license"),
    feature("topology", "nodes are chosen as on one flat network", "TopologyPlugin,TopologyParam,Topology,SwitchName"),
    feature("gang scheduling and suspension", "such jobs are not preempted", "GANG,SUSPEND"),
    feature("preemption by job priority", "only partition tiers and QOS lists decide", "WITHIN,PRIORITY"),
    feature("other rules for choosing whom to preempt", "Slurm's default order is used", "strict_order,preempt_strict_order,reorder_count,preempt_reorder_count,min_exempt_priority"),
    feature("limits on total wall time", "they do not bind", "GrpWall"),
    feature("limits on running minutes for each user or account", "they do not bind", "MaxTRESRunMins,MaxTRESRunMinsPU,MaxTRESRunMinsPA,MaxTRESRunMinsPerUser,MaxTRESRunMinsPerAccount"),
    feature("limits as percentages", "such a QOS's TRES limits are left out", "Relative"),
    feature("running past the time limit", "the limit is firm", "OverTimeLimit"),
    feature("usage thresholds", "they do not bind", "UsageThreshold,UsageThres,EnforceUsageThreshold"),
    feature("access by Unix group or submit host", "everyone may use the partition", "AllowGroups,AllocNodes,RootOnly"),
    feature("mixed GPU types on a node", "all its GPUs count as the most numerous type", "Gres with several types"),
    feature("resources other than CPUs, memory and GPUs", "they are never short and cost nothing", "other GRES,other TRES"),
    feature("heterogeneous jobs", "each part is a job of its own", "JobID with +"),
    feature("node features", "a job may run on any node of its partition", "--constraint,Constraints,--exclude"),
    feature("sharing a CPU between jobs", "each CPU runs one job", "OverSubscribe,Shared"),
    feature("nodes kept for one user or class", "users share nodes", "ExclusiveUser,ExclusiveTopo,MCSPlugin"),
    feature("caps on a partition's part of a node", "they do not bind", "MaxCPUsPerNode,MaxCPUsPerSocket,MaxMemPerNode"),
    feature("other ways to hand out CPUs", "jobs get whole cores, placed in Slurm's default way", "CR_Socket,CR_Socket_Memory,CR_ONE_TASK_PER_CORE,CR_Pack_Nodes,pack_serial_at_end,SelectTypeParameters"),
    feature("site plugins", "jobs are taken as submitted, with no site factor", "JobSubmitPlugins,CliFilterPlugins,PrioritySiteFactorPlugin"),
    feature("power saving", "nodes are always up", "SuspendProgram,ResumeProgram"),
    feature("federations", "the cluster stands alone", "FederationParameters,Federation"),
    feature("burst buffers", "jobs never wait for one", "BurstBufferType"),
    feature("pauses while jobs complete", "freed nodes are used at once", "CompleteWait"),
    feature("other settings", "they have no effect", ""),
];

/// The position of the feature that a setting or flag turns on.
pub(super) fn find(sign: &str) -> Option<usize> {
    NOT_MODELLED
        .iter()
        .position(|feature| feature.signs.split(',').any(|known| known.eq_ignore_ascii_case(sign)))
}

/// Whether a value is one of Slurm's ways to say that a setting is off.
pub(super) fn is_off(value: &str) -> bool {
    let value = value.trim().to_ascii_lowercase();
    let plugin = value.rsplit('/').next().unwrap_or_default();
    ["", "no", "0", "all", "unlimited", "infinite", "-1", "n/a", "(null)"].contains(&value.as_str())
        || ["none", "default", "flat"].contains(&plugin)
}
