/** The contents of a scenario file, as plain data. `change` is the usual way to edit one. */
export interface Scenario {
  name: string;
  summary?: string;
  preset?: string;
  seed: number;
  days: number;
  warm_up_days: number;
  priority: Section & {
    algorithm: "fair-tree" | "classic" | "depth-oblivious";
    PriorityWeightFairshare: number;
    PriorityWeightAge: number;
    PriorityWeightJobSize: number;
    /** As Slurm writes a time. */
    PriorityDecayHalfLife: string;
  };
  scheduling: Section;
  preemption: Section;
  defaults?: Section;
  /** A new group runs jobs only if it has their memory, and a partition has it. */
  nodes: (Section & { name: string; count: number; cpus: number; memory_mib: number; gpus?: number; gpu_type?: string })[];
  partitions: (Section & { name: string })[];
  qos: (Section & { name: string })[];
  accounts: (Section & { name: string; parent?: string; Fairshare?: number | "parent"; users?: (Section & { name: string })[] })[];
  demand?: Section & { load: number };
  /** Present if the jobs are those of an imported trace. */
  trace?: Section;
}

export type Section = Record<string, unknown>;

/** In seconds. */
export interface Waits {
  gpu_weighted_mean: number;
  p95: number;
  median: number;
  /** How many jobs fall in each band of waits. */
  distribution: number[];
}

export interface JobCounts {
  submitted: number;
  started: number;
  waiting_at_end: number;
  cancelled: number;
  impossible: number;
  preempted: number;
  /** Ended for good by preemption or a failed node. */
  killed: number;
}

/** Shares are parts of the whole cluster, from 0 to 1. */
export interface AccountFigures {
  name: string;
  parent: string;
  target_share: number;
  entitled_share: number;
  received_share: number;
  past_share: number;
  jobs: JobCounts;
  wait_seconds: Waits;
  gpu_hours: number;
  gpu_hours_lost: number;
  peak_gpus: number;
  ceiling: number | null;
  hours_at_ceiling: number;
}

export interface IdleCauses<T> {
  nothing_waiting: T;
  held_by_limit: T;
  kept_for_larger_job: T;
  fragments: T;
}

export interface ImpossibleJobs {
  account: string;
  users: string[];
  reason: string;
  jobs: number;
  gpu_hours: number;
}

export interface Figures {
  unit: "GPU" | "CPU";
  jobs: JobCounts;
  /** From 0 to 1. */
  utilization: number;
  /** What utilization includes of runs that preemption or a failed node cut off. */
  utilization_lost: number;
  gpu_hours_lost: number;
  gpu_types: { name: string; utilization: number }[];
  idle: IdleCauses<number>;
  wait_seconds: Waits;
  share_gap: number;
  share_gap_repaid: number;
  /** The account whose children are the top level. */
  top: string;
  accounts: AccountFigures[];
  job_sizes: { name: string; smallest: number; jobs: JobCounts; wait_seconds: Waits; gpu_hours: number }[];
  impossible: ImpossibleJobs[];
  backlog: { load: number; opening_gpu_hours: number; closing_gpu_hours: number; growing: boolean };
  /** For a trace that says when its jobs started. */
  recorded: { jobs: number; utilization: number; wait_seconds: Waits; simulated_wait_seconds: Waits } | null;
}

/** Each series splits the period evenly. */
export interface Curves {
  unit: "GPU" | "CPU";
  /** The cluster's clock at the start, in seconds since 1970. */
  epoch: number;
  /** The length of the period, in seconds. */
  horizon: number;
  parent: string;
  accounts: { name: string; has_children: boolean; fairshare: number[]; level_fs: number[]; in_use: number[]; ceiling: number | null }[];
  gpu_types: { name: string; in_use: number[]; capacity: number[] }[];
  in_use: number[];
  capacity: number[];
  jobs_waiting: number[];
  idle: IdleCauses<number[]>;
}

export interface Run extends Figures {
  sentence: string;
  headlines: { label: string; text: string; note: string; help: string }[];
  curves: Curves;
}

export interface Effect {
  metric: "utilization" | "mean_wait" | "p95_wait" | "median_wait" | "share_gap" | "gpu_hours" | "hours_at_ceiling" | "jobs_not_started" | "jobs_preempted" | "jobs_killed" | "gpu_hours_lost";
  account: string | null;
  job_size: string | null;
  before: number;
  after: number;
  change: number;
  low: number;
  high: number;
  /** Whether the interval leaves out zero. */
  clear: boolean;
}

export interface Comparison {
  verdict: {
    finding: "jobs_made_impossible" | "clear" | "identical" | "small" | "too_noisy" | "withheld";
    sentence: string;
    /** Summed over the runs. */
    made_impossible: ImpossibleJobs[];
    wait_longer: string[];
    wait_less: string[];
  };
  conditions: string[];
  changes: { text: string; help: string; setting: [key: string, value: string] | null }[];
  draws: { sampling: "seeds" | "trace_weeks" | "jittered_trace"; first_seed: number; seeds: number; weeks_skipped: number };
  unit: "GPU" | "CPU";
  /** The top-level accounts. */
  members: string[];
  effects: Effect[];
  job_size_effects: Effect[];
}

export interface Imported {
  scenario: Scenario;
  /** The jobs, for `simulate` and `compare`, if one of the files was a trace. */
  trace?: Uint8Array;
  /** What a scenario file or a link compares its scenario with. */
  agenda: { baseline?: Scenario; from_day?: number; proposals?: { name: string; scenario: Scenario }[] };
  counts: Record<"nodes" | "gpus" | "partitions" | "accounts" | "users" | "user_associations" | "qos" | "jobs", number>;
  understood: string[];
  assumed: string[];
  not_modelled: string[];
}

/** The presets' names. */
export function presets(): string[];
export function preset(name: string): Scenario;
/** A copy with the settings changed. Keys and values are those of `fairshare --set`. */
export function change(scenario: Scenario, settings: Record<string, string | number | boolean>): Scenario;
/** The fragment of an address that opens the scenario. User names are replaced. */
export function link(scenario: Scenario): string;
/**
 * Reads any mix of Slurm's files, exports of jobs, a scenario file and a link. A cluster guessed from jobs alone gets
 * no verdict from `compare` unless `confirm_cluster` is set.
 */
export function importFiles(
  files: { name: string; content: string | Uint8Array }[],
  options?: { base?: Scenario; columns?: Record<string, string>; confirm_cluster?: boolean },
): Imported;
/** One period. It is noisy: use `compare` to judge a change. */
export function simulate(scenario: Scenario, options?: { points?: number; under?: string }, trace?: Uint8Array): Run;
/** Runs both over 32 seeds by default, from the `seed` that they share. `from_day` is `fairshare compare --from-day`. */
export function compare(
  baseline: Scenario,
  proposal: Scenario,
  options?: { seeds?: number; from_day?: number },
  trace?: Uint8Array,
): Comparison;
