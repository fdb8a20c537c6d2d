//! Trackable resources: what Slurm counts, bills and limits.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Ordered as Slurm tests them against a limit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Tres {
    Cpu,
    /// In MiB.
    Mem,
    Node,
    Billing,
    Gpu,
    /// A GPU of one type counts here and in [`Tres::Gpu`].
    GpuType(String),
}

impl FromStr for Tres {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A trace has millions of these, in lower case already.
        let lower = match text.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => Cow::Owned(text.to_ascii_lowercase()),
            false => Cow::Borrowed(text),
        };
        Ok(match lower.trim_ascii() {
            "cpu" => Self::Cpu,
            "mem" => Self::Mem,
            "node" => Self::Node,
            "billing" => Self::Billing,
            "gres/gpu" => Self::Gpu,
            other => match other.strip_prefix("gres/gpu:") {
                Some(gpu_type) if !gpu_type.is_empty() => Self::GpuType(gpu_type.to_owned()),
                _ => {
                    return Err(format!(
                        "\"{text}\" is not one of cpu, mem, node, billing, gres/gpu and gres/gpu:TYPE"
                    ));
                }
            },
        })
    }
}

impl fmt::Display for Tres {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cpu => out.write_str("cpu"),
            Self::Mem => out.write_str("mem"),
            Self::Node => out.write_str("node"),
            Self::Billing => out.write_str("billing"),
            Self::Gpu => out.write_str("gres/gpu"),
            Self::GpuType(gpu_type) => write!(out, "gres/gpu:{gpu_type}"),
        }
    }
}

impl TryFrom<String> for Tres {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Tres> for String {
    fn from(tres: Tres) -> Self {
        tres.to_string()
    }
}
