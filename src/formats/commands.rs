//! The commands that give usable exports. Error messages and the page both quote these.

pub const CONFIG: &str =
    "(scontrol show config; scontrol show nodes; scontrol show partition) > config.txt";
pub const ASSOCIATIONS: &str = "sacctmgr -P show assoc format=Cluster,Account,ParentName,User,\
Partition,Share,Priority,QOS,DefaultQOS,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpJobsAccrue,\
GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxJobs,MaxJobsAccrue,MaxSubmit,MaxWall \
> associations.txt";
pub const DUMP: &str = "sacctmgr dump CLUSTER file=assoc.cfg";
pub const QOS: &str = "sacctmgr -P show qos format=Name,Priority,GraceTime,Preempt,\
PreemptExemptTime,PreemptMode,Flags,UsageThreshold,UsageFactor,LimitFactor,MinPrioThreshold,\
GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpJobsAccrue,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,\
MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxJobsAccruePU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,\
MaxJobsAccruePA,MaxSubmitPA,MinTRES > qos.txt";
pub const SHARES: &str = "sshare -a -l -m -P > sshare.txt";
pub const JOBS: &str = "SLURM_BITSTR_LEN=0 sacct -a -X -D -P -S now-60days -E now -o JobID,User,Account,Partition,\
QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,ReqTRES,AllocTRES,State,Reservation,SubmitLine \
> jobs.txt";

/// What each command gives, and the command. Any subset of them can be imported.
pub const ALL: [(&str, &str); 5] = [
    ("Settings, nodes and partitions", CONFIG),
    ("Accounts, users, shares and limits", ASSOCIATIONS),
    ("QOS and their limits", QOS),
    ("Jobs of the last 60 days (before Slurm 21.08, leave out SubmitLine)", JOBS),
    ("Usage on the books, if you bring no jobs", SHARES),
];
