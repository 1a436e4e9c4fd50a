//! Keeps a dependency's panic on bad input from ending a build.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// `None` if the work panics, in which case nothing is printed.
pub fn contained<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_EXPECTED.get() {
                report(info);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = panic::catch_unwind(work);
    IS_EXPECTED.set(false);
    result.ok()
}
