//! What each thread is working on, for the message of an internal error.

use std::cell::RefCell;

thread_local! {
    static ACTIVITY: RefCell<String> = const { RefCell::new(String::new()) };
}

/// It ends when this is dropped, which a panic does only after it has been reported.
#[must_use]
pub struct Activity {
    /// The length of the text for the activities around it.
    outer: usize,
}

/// Adds to what the thread is doing, as in `begin("compiling", "main")`.
pub fn begin(verb: &str, name: &str) -> Activity {
    let outer = ACTIVITY.with_borrow_mut(|text| {
        let outer = text.len();
        text.extend([if outer == 0 { "" } else { ", " }, verb, " `", name, "`"]);
        outer
    });
    // The tests need a way to see what a bug does.
    #[cfg(debug_assertions)]
    assert!(name != "__kaleidoc_panic", "a name has asked for a panic");
    Activity { outer }
}

pub fn current() -> Option<String> {
    ACTIVITY.with_borrow(|text| (!text.is_empty()).then(|| text.clone()))
}

impl Drop for Activity {
    fn drop(&mut self) {
        ACTIVITY.with_borrow_mut(|text| text.truncate(self.outer));
    }
}
