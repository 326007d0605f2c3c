//! Result codes, their messages, and the guard that keeps panics inside.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use topple_sim::design::Invalid;
use topple_sim::host::StepError;
use topple_sim::net::NetError;
use topple_sim::text::Diagnostic;
use topple_sim::{FormatError, LoadError};

/// How a call went. One that fails has changed nothing, unless it says so.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum tpResult {
    Ok,
    /// An id names nothing.
    BadId,
    /// A pointer is null, a value is out of range, or the world is in no state for the call.
    BadArgument,
    /// A file is missing or damaged, or does not fit.
    BadFile,
    /// A packet is refused, or a client cannot follow its server.
    Network,
    /// Topple has a bug. The world can only be destroyed.
    Internal,
}

pub(crate) struct Error(pub tpResult, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn no_such(kind: &str) -> Self {
        Self(tpResult::BadId, format!("there is no such {kind}; it may have been destroyed"))
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self(tpResult::BadArgument, message.into())
    }
}

macro_rules! errors {
    ($($kind:ty => $code:ident),*) => {$(
        impl From<$kind> for Error {
            fn from(error: $kind) -> Self {
                Self(tpResult::$code, error.to_string())
            }
        }
    )*};
}

errors!(Invalid => BadArgument, Diagnostic => BadFile, FormatError => BadFile, LoadError => BadFile, NetError => Network);

impl From<StepError> for Error {
    fn from(error: StepError) -> Self {
        Self(
            if matches!(error, StepError::Net(_)) { tpResult::Network } else { tpResult::BadArgument },
            error.to_string(),
        )
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Returns text as a C string, which cannot hold a zero.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of a function, and turns its error or its panic into a code and a message.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> tpResult {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error(tpResult::Internal, format!("Topple has a bug: {}", cause.unwrap_or("it panicked"))))
    });
    let Err(Error(code, message)) = outcome else { return tpResult::Ok };
    // A host may call from a destructor, once the thread's own storage has gone.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    code
}

/// Returns why this thread's last failed call failed, in UTF-8. It lasts until another fails.
#[unsafe(no_mangle)]
pub extern "C" fn tpGetLastError() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Returns Topple's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn tpGetVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
