//! Where C's pointers become references, and errors become statuses.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use walkable::{Error, ErrorKind, Result};
use walkable_requests::shared::invalid_argument;

/// A point or a vector, in the coordinates that the level was baked for.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "they are what they are called")]
pub struct WalkableVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<[f32; 3]> for WalkableVec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<WalkableVec3> for [f32; 3] {
    fn from(WalkableVec3 { x, y, z }: WalkableVec3) -> Self {
        [x, y, z]
    }
}

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkableStatus {
    /// It succeeded.
    Ok = 0,
    /// A fault in Walkable itself. Please report it.
    Other = 1,
    /// A file could not be read or written.
    Io = 2,
    /// A level file is empty, malformed or not a level.
    InvalidLevel = 3,
    /// A setting is unknown or out of its range.
    InvalidSetting = 4,
    /// A pointer, point, size or other argument is not valid.
    InvalidArgument = 5,
    /// A navmesh file is damaged, foreign or from a later version.
    InvalidData = 6,
    /// Something is beyond a stated limit.
    TooLarge = 7,
    /// The bake found nowhere for the agent to stand.
    NothingWalkable = 8,
    /// There is no navmesh near a point.
    OffMesh = 9,
    /// A reference names a polygon that is gone.
    StaleReference = 10,
    /// There is no agent, obstacle or link of that name or id.
    NotFound = 11,
    /// An id is in use already.
    Occupied = 12,
    /// The navmesh was baked without something that the call needs.
    NotKept = 13,
    /// Things of different levels or settings were put together.
    Mismatch = 14,
    /// The progress callback stopped the bake.
    Cancelled = 15,
    /// The answer depends on ground that is not loaded.
    NotLoaded = 16,
}

impl From<ErrorKind> for WalkableStatus {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Io => Self::Io,
            ErrorKind::InvalidLevel => Self::InvalidLevel,
            ErrorKind::InvalidSetting => Self::InvalidSetting,
            ErrorKind::InvalidArgument => Self::InvalidArgument,
            ErrorKind::InvalidData => Self::InvalidData,
            ErrorKind::TooLarge => Self::TooLarge,
            ErrorKind::NothingWalkable => Self::NothingWalkable,
            ErrorKind::OffMesh => Self::OffMesh,
            ErrorKind::StaleReference => Self::StaleReference,
            ErrorKind::NotFound => Self::NotFound,
            ErrorKind::Occupied => Self::Occupied,
            ErrorKind::NotKept => Self::NotKept,
            ErrorKind::Mismatch => Self::Mismatch,
            ErrorKind::Cancelled => Self::Cancelled,
            ErrorKind::NotLoaded => Self::NotLoaded,
            _ => Self::Other,
        }
    }
}

thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

/// The problem and the remedy, for the last call on this thread that failed. It lasts until the next one does.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of a call, so that no panic leaves it.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> WalkableStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => WalkableStatus::Ok,
        Ok(Err(failure)) => record(&failure),
        Err(_) => record(&ErrorKind::Other.because(
            "Walkable has a fault, which it described on standard error; please report it",
        )),
    }
}

#[cold]
fn record(failure: &Error) -> WalkableStatus {
    // A thread that is ending has nowhere to keep it.
    _ = MESSAGE.try_with(|message| message.replace(c_string(&failure.to_string())));
    failure.kind().into()
}

#[cold]
fn null(name: &str) -> Error {
    invalid_argument(format!("`{name}` is NULL; give a valid pointer"))
}

/// A pointer that may be null. A reference in an `Option` has the same form.
#[inline]
pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// Runs the body of a call that has one result.
#[inline]
pub(crate) unsafe fn answer<T>(out: *mut T, body: impl FnOnce() -> Result<T>) -> WalkableStatus {
    guard(|| {
        given("out", (!out.is_null()).then_some(()))?;
        let value = body()?;
        // SAFETY: it is not null, so by the header's rules it may be written.
        unsafe { out.write(value) };
        Ok(())
    })
}

/// Runs the body of a call that makes a handle.
pub(crate) unsafe fn create<T>(
    out: *mut *mut T,
    body: impl FnOnce() -> Result<T>,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(Box::into_raw(Box::new(body()?)))) }
}

/// A struct that C reads, and after it what its pointers point into.
#[repr(C)]
struct Viewed<View, Data>(View, Data);

/// Runs the body of a call whose result C reads through pointers. Those must point to the heap.
pub(crate) unsafe fn view<View, Data>(
    out: *mut *mut View,
    body: impl FnOnce() -> Result<Data>,
    show: impl FnOnce(&Data) -> View,
) -> WalkableStatus {
    // SAFETY: by the header's rules, and the view is the first field.
    unsafe { create(out.cast(), || body().map(|data| Viewed(show(&data), data))) }
}

/// Ends what [`view`] made with the same types.
pub(crate) unsafe fn free_view<View, Data>(view: *mut View) {
    if !view.is_null() {
        // SAFETY: it is the box that `view` made.
        drop(unsafe { Box::from_raw(view.cast::<Viewed<View, Data>>()) });
    }
}

/// Writes into an array of the caller's, which has room for these.
pub(crate) unsafe fn fill<T: Copy>(out: *mut T, values: &[T]) -> Result<()> {
    if !values.is_empty() {
        given("out", (!out.is_null()).then_some(()))?;
        // SAFETY: it is not null, so by the header's rules it may be written.
        unsafe { out.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
    Ok(())
}

pub(crate) unsafe fn items<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid_argument(format!(
            "`{name}` cannot hold {count} items; check its count"
        )));
    }
    // SAFETY: it is not null, so by the header's rules it has that many.
    given(name, (!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }))
}

/// Points as the library takes them, which have the same layout.
pub(crate) unsafe fn points<'a>(
    name: &str,
    first: *const WalkableVec3,
    count: usize,
) -> Result<&'a [[f32; 3]]> {
    // SAFETY: as for `items`.
    unsafe { items(name, first.cast(), count) }
}

pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: it is not null, so by the header's rules it ends with a 0.
    let text = given(name, (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }))?;
    text.to_str().map_err(|_| invalid_argument(format!("`{name}` is not UTF-8; convert it")))
}

/// A struct that begins with its size as the caller knows it. A new field must lie beyond the old
/// size, padding included.
///
/// # Safety
/// It is `repr(C)`, its first field is a `u32`, and all zeros are a value of it.
pub(crate) unsafe trait Growing: Sized {
    /// Its size in the first version that had it.
    const LEAST: usize;
}

unsafe fn size_of_given<T: Growing>(name: &str, pointer: *const T) -> Result<usize> {
    // SAFETY: it is not null, so by the header's rules its first field is set.
    let size = given(name, (!pointer.is_null()).then(|| unsafe { pointer.cast::<u32>().read() }))?;
    if (T::LEAST..=size_of::<T>()).contains(&(size as usize)) {
        return Ok(size as usize);
    }
    Err(invalid_argument(format!(
        "the size of `{name}` is {size}, where this library knows {}; set it to the struct's sizeof, and link a library as new as the header",
        size_of::<T>()
    )))
}

/// Reads a struct. The fields that the caller's version lacks are zero.
pub(crate) unsafe fn read<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: zeros are a value of it, and the size is within both structs.
    unsafe {
        let size = size_of_given(name, pointer)?;
        let mut value = std::mem::zeroed::<T>();
        pointer.cast::<u8>().copy_to_nonoverlapping((&raw mut value).cast(), size);
        Ok(value)
    }
}

/// Reads an array of structs, which are as far apart as the caller's version has them.
pub(crate) unsafe fn read_all<T: Growing>(
    name: &str,
    first: *const T,
    count: usize,
) -> Result<Vec<T>> {
    // SAFETY: by the header's rules.
    unsafe {
        let stride = if count == 0 { 0 } else { size_of_given(name, first)? };
        let bytes = items(name, first.cast::<MaybeUninit<u8>>(), count.saturating_mul(stride))?;
        let one = |bytes: &[MaybeUninit<u8>]| match size_of_given(name, bytes.as_ptr().cast::<T>())?
        {
            size if size == stride => read(name, bytes.as_ptr().cast()),
            _ => Err(invalid_argument(format!(
                "the sizes in `{name}` differ; set each to the struct's sizeof"
            ))),
        };
        bytes.chunks(stride.max(1)).map(one).collect()
    }
}

/// Runs the body of a call whose result is a struct, and writes the fields that the caller knows.
#[inline]
pub(crate) unsafe fn describe<T: Growing>(
    out: *mut T,
    body: impl FnOnce() -> Result<T>,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let size = unsafe { size_of_given("out", out) }?;
        let value = body()?;
        let skipped = size_of::<u32>();
        // SAFETY: the size is within both structs.
        unsafe {
            let source = (&raw const value).cast::<u8>().add(skipped);
            source.copy_to_nonoverlapping(out.cast::<u8>().add(skipped), size - skipped);
        }
        Ok(())
    })
}

/// Zero stands for the default.
pub(crate) fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
