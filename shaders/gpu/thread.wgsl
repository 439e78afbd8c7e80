// Where an invocation stands. A dispatch of more than 65,535 workgroups is folded into rows, which
// may leave a few workgroups over: a kernel checks its index against the size of its work.

const MOST_GROUPS = 65535u;

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

fn group_index(thread: Thread) -> u32 {
    return thread.group.y * thread.groups.x + thread.group.x;
}

fn thread_index(thread: Thread, threads_per_group: u32) -> u32 {
    return group_index(thread) * threads_per_group + thread.lane;
}
