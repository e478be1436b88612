//! The memory of a process, and the code that it has loaded.

use std::cell::{OnceCell, RefCell};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Machine;
use super::image::Image;

/// No system has smaller pages, so all of one such block can be read if any of it can.
const BLOCK_SIZE: u64 = 4096;

pub struct Process {
    pub(super) machine: Machine,
    memory: File,
    /// The start and the bytes of the block that was read last. A stack is read in order.
    latest: RefCell<(u64, Vec<u8>)>,
    mappings: Vec<Mapping>,
}

/// An object file that was linked in memory.
pub struct LoadedObject<'a> {
    pub bytes: &'a Rc<[u8]>,
    /// The index of each section of code, and where it is.
    pub sections: &'a [(usize, Range<usize>)],
}

/// A stretch of code.
struct Mapping {
    range: Range<u64>,
    origin: Origin,
    /// Its image, and the address that it starts at there. They are read when first needed.
    image: OnceCell<Option<(Image, u64)>>,
}

enum Origin {
    File { path: PathBuf, offset: u64 },
    Section { object: Rc<[u8]>, index: usize },
}

/// An instruction, as its file knows it.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub image: &'a Image,
    pub address: u64,
}

impl Process {
    /// `memory` is its `/proc/PID/mem`, which only it may be allowed to open.
    pub fn new(id: u32, machine: Machine, memory: File) -> io::Result<Self> {
        let maps = std::fs::read(format!("/proc/{id}/maps"))?;
        let mappings = maps.split(|&byte| byte == b'\n').filter_map(Mapping::parse).collect();
        Ok(Self { machine, memory, latest: RefCell::default(), mappings })
    }

    /// This process, with the objects that it has linked.
    pub fn own<'a>(objects: impl Iterator<Item = LoadedObject<'a>>) -> io::Result<Self> {
        let mut this = Self::new(std::process::id(), Machine::HOST, File::open("/proc/self/mem")?)?;
        for LoadedObject { bytes, sections } in objects {
            this.mappings.extend(sections.iter().map(|(index, range)| Mapping {
                range: range.start as u64..range.end as u64,
                origin: Origin::Section { object: bytes.clone(), index: *index },
                image: OnceCell::new(),
            }));
        }
        Ok(this)
    }

    pub(super) fn byte(&self, address: u64) -> Option<u8> {
        self.number(address, 1).map(|byte| byte as u8)
    }

    /// A number of up to 8 bytes.
    pub(super) fn number(&self, address: u64, size: usize) -> Option<u64> {
        let mut bytes = [0; 8];
        self.read(address, bytes.get_mut(..size)?)?;
        Some(u64::from_le_bytes(bytes))
    }

    pub(super) fn read(&self, address: u64, buffer: &mut [u8]) -> Option<()> {
        let offset = (address % BLOCK_SIZE) as usize;
        if offset + buffer.len() > BLOCK_SIZE as usize {
            return self.memory.read_exact_at(buffer, address).ok();
        }
        let mut latest = self.latest.borrow_mut();
        let start = address - offset as u64;
        if latest.0 != start || latest.1.is_empty() {
            let mut block = vec![0; BLOCK_SIZE as usize];
            self.memory.read_exact_at(&mut block, start).ok()?;
            *latest = (start, block);
        }
        buffer.copy_from_slice(&latest.1[offset..][..buffer.len()]);
        Some(())
    }

    pub(super) fn code_at(&self, address: u64) -> Option<Code<'_>> {
        let mapping = self.mappings.iter().rfind(|mapping| mapping.range.contains(&address))?;
        let (image, start) = mapping.image.get_or_init(|| mapping.origin.load()).as_ref()?;
        Some(Code { image, address: start.wrapping_add(address - mapping.range.start) })
    }
}

impl Mapping {
    /// Reads a line such as `7f00-7f10 r-xp 00026000 08:01 1234   /usr/lib/libc.so.6`.
    fn parse(line: &[u8]) -> Option<Self> {
        let mut fields = line.splitn(6, |&byte| byte == b' ');
        let mut field = || str::from_utf8(fields.next()?).ok();
        let number = |text| u64::from_str_radix(text, 16).ok();
        let (start, end) = field()?.split_once('-')?;
        // An emulator maps its guest's code as data, so the permissions say nothing.
        let offset = number(field().and(field())?)?;
        let path = Path::new(std::ffi::OsStr::from_bytes(fields.nth(2)?.trim_ascii_start()));
        path.is_absolute().then_some(Self {
            range: number(start)?..number(end)?,
            origin: Origin::File { path: path.to_owned(), offset },
            image: OnceCell::new(),
        })
    }
}

impl Origin {
    fn load(&self) -> Option<(Image, u64)> {
        match self {
            Origin::File { path, offset } => Image::of_file(path, *offset),
            Origin::Section { object, index } => Image::of_object(object, *index),
        }
    }
}
