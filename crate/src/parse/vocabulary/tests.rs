use super::Meaning::*;
use crate::parse::name::Name;

#[test]
fn labels_mean_what_their_writers_mean() {
    for (meaning, labels) in [
        (Level, "VmRSS, RssAnon, heapTotal, TOTAL PSS, network_service_rss_mb, thread memory, MEM"),
        (Level, "redis_cache_rss, Private_Dirty, Working Set (MB), HeapAlloc"),
        (Used, "kbmemused, memory.used [MiB], Alloc, mem_usage"),
        (Cumulative, "TotalAlloc, total_allocated, go_memstats_alloc_bytes_total, memory freed"),
        (Peak, "VmHWM, ru_maxrss, peak_rss, max_memory_allocated"),
        (Reserved, "VmSize, virtual memory, HeapIdle, reserved"),
        (Cache, "buff/cache, kbcached, container_memory_cache, Inactive(anon), SwapCached"),
        (NotMemory, "BLOCK I/O, memory_written, alloc_rate_mb, heap dump, rate(heap_bytes[5m])"),
        (Available, "MemAvailable, kbavail, avail Mem"),
        (Total, "MemTotal, memory.total [MiB], Committed_AS"),
        (Resource, "heap_objects, Thread Count, process_open_fds"),
        (Unknown, "rate-limiter-0, cache-0, session_cache_mb, response, parameters, remember"),
    ] {
        for label in labels.split(", ") {
            assert_eq!(Name::new(label).meaning(), meaning, "{label}");
        }
    }
}
