//! Keeping the C library from hoarding memory over a long session.

/// glibc makes up to eight heaps a core for threads, and each keeps the megabytes that loading a scene last
/// freed in it. Few of Shoal's threads allocate, so two heaps are enough. It must be told before they start.
pub(super) fn keep_few() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and holds the allocator's lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}
