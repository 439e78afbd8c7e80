//! The machine's main memory.

/// The installed RAM in bytes, or `u64::MAX` if the system does not report it.
pub(crate) fn installed() -> u64 {
    super::system::installed_memory().unwrap_or(u64::MAX)
}
