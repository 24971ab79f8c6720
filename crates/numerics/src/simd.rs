//! The choice of vector instructions. Every kernel takes its [`level`] from here, so that a test
//! can run a whole search at each.

use std::cell::Cell;

use fearless_simd::Level;

thread_local! {
    static CHOSEN: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The widest level that the processor has, except within [`at_each_level`].
#[inline]
pub fn level() -> Level {
    CHOSEN.get().unwrap_or_else(Level::new)
}

/// What `work` gives at each level that the processor has, narrowest first. The first runs on one
/// thread, the second on two, and so on, since neither choice may change a result.
///
/// # Panics
///
/// If threads cannot be started.
pub fn at_each_level<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    let run = |(threads, level)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = pool.start_handler(move |_| CHOSEN.set(Some(level))).build();
        pool.expect("threads can be started").install(&work)
    };
    (1..).zip(levels()).map(run).collect()
}

/// There are always two, so that there is something to compare.
fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels.push(Level::new());
    levels
}

#[test]
fn every_thread_of_a_run_has_its_level() {
    let seen = at_each_level(|| rayon::broadcast(|_| std::mem::discriminant(&level())));
    for (count, (seen, level)) in (1..).zip(seen.into_iter().zip(levels())) {
        assert_eq!(seen, vec![std::mem::discriminant(&level); count]);
    }
}
