//! The one checksum, for telling files, rows and links apart.

use std::sync::LazyLock;

use crc::{CRC_32_ISO_HDLC, Crc, Table};

/// Its tables are worked out on first use. As constants they would add 16 kB to the first load.
pub static CRC32: LazyLock<Crc<u32, Table<16>>> =
    LazyLock::new(|| Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC));

pub type Digest = crc::Digest<'static, u32, Table<16>>;
