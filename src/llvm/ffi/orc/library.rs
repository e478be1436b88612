//! Shared libraries, through the dynamic loader. None is ever closed.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::c_string;

/// The dynamic loader's own words.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoaderError(String);

#[derive(Clone, Copy)]
pub struct SharedLibrary(*mut c_void);

impl SharedLibrary {
    /// Loads a library and runs its constructors. Libraries that are loaded later see its symbols,
    /// and the functions that it calls need not exist until it calls them.
    ///
    /// # Safety
    ///
    /// Its code runs in this process, so the caller must trust it as it would an executable.
    pub unsafe fn open(path: &Path) -> Result<Self, LoaderError> {
        let path = CString::new(path.as_os_str().as_bytes());
        let path = path.map_err(|error| LoaderError(error.to_string()))?;
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) };
        if handle.is_null() {
            // After a failure there is a message.
            let message = unsafe { CStr::from_ptr(libc::dlerror()) };
            return Err(LoaderError(message.to_string_lossy().into_owned()));
        }
        Ok(Self(handle))
    }

    /// Looks in the library, and then in those that it needs.
    pub fn find(&self, symbol: &str) -> Option<usize> {
        let address = unsafe { libc::dlsym(self.0, c_string(symbol).as_ptr()) };
        (!address.is_null()).then_some(address as usize)
    }

    /// Makes the library's calls through the slot at `offset` go to `function`.
    ///
    /// # Safety
    ///
    /// The slot must be one that the loader has left for later, which is why it can still be
    /// written. `function` must be the address of code that stays linked.
    pub unsafe fn bind(&self, offset: u64, function: usize) {
        // A link map starts with the address at which the library was loaded.
        let mut link_map: *const usize = std::ptr::null();
        unsafe {
            libc::dlinfo(self.0, libc::RTLD_DI_LINKMAP, (&raw mut link_map).cast());
            ((*link_map + offset as usize) as *mut usize).write(function);
        }
    }

    /// Looks in kaleidoc, and in every library that has been loaded.
    pub fn find_anywhere(symbol: &str) -> Option<usize> {
        Self(libc::RTLD_DEFAULT).find(symbol)
    }
}

/// What `cc` links every program with.
pub struct SystemLibraries([SharedLibrary; 2]);

impl SystemLibraries {
    pub fn open() -> Result<Self, LoaderError> {
        // Both need the C library, so it is searched with them.
        Ok(Self([Self::open_one("libm.so.6")?, Self::open_one("libgcc_s.so.1")?]))
    }

    fn open_one(name: &'static str) -> Result<SharedLibrary, LoaderError> {
        // The system's own libraries are trusted.
        unsafe { SharedLibrary::open(Path::new(name)) }
    }

    /// Where the libraries themselves have `symbol`.
    pub fn original(&self, symbol: &str) -> Option<usize> {
        self.0.iter().find_map(|library| library.find(symbol))
    }

    /// What a program must use for `symbol`. That is kaleidoc's own `malloc` and `free`, since the
    /// C library allocates with those too.
    pub fn find(&self, symbol: &str) -> Option<usize> {
        unsafe extern "C" {
            fn at_quick_exit(handler: extern "C" fn()) -> c_int;
        }
        match symbol {
            // These are linked statically into every executable, so ours will do.
            "atexit" => Some(libc::atexit as *const () as usize),
            "at_quick_exit" => Some(at_quick_exit as *const () as usize),
            "pthread_atfork" => Some(libc::pthread_atfork as *const () as usize),
            // Only its address is used, and C++ needs that within 2 GiB of the code. Ours is not.
            "__dso_handle" => self.original("__cxa_atexit"),
            _ if symbol.starts_with("__atomic_") => {
                Self::open_one("libatomic.so.1").ok()?.find(symbol)
            }
            _ => self.original(symbol).and(SharedLibrary::find_anywhere(symbol)),
        }
    }
}
