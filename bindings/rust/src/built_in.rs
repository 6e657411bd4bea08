//! Runs the WebAssembly build of the command, which the packaged crate carries. docs/dev/packaging.md lists what it
//! may ask of us.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{self, Path};
use std::process::ExitStatus;
use std::time::Instant;

use wasmi::{Caller, CompilationMode, Config, Engine, Extern, Linker, Memory, Module, Store};

#[cfg(not(clippy))]
const MODULE: &[u8] = include_bytes!("../spirv-weave.wasm");
/// Only `scripts/package` puts the file there.
#[cfg(clippy)]
const MODULE: &[u8] = &[];

/// What an 8 MiB native stack has room for.
const MAX_CALL_DEPTH: usize = 100_000;
const MAX_STACK_BYTES: usize = 64 << 20;

type Strings = Vec<Vec<u8>>;

struct Host {
    arguments: Strings,
    start: Instant,
    reply: Strings,
    diagnostics: Vec<u8>,
}

/// Returns the exit status and the diagnostics.
pub fn run(arguments: &[OsString]) -> (ExitStatus, Vec<u8>) {
    let mut config = Config::default();
    // Most of the module is not needed for any one shader.
    config.compilation_mode(CompilationMode::Lazy);
    config
        .set_max_recursion_depth(MAX_CALL_DEPTH)
        .set_max_stack_height(MAX_STACK_BYTES);
    let host = Host {
        arguments: arguments
            .iter()
            .map(|argument| with_slashes(Path::new(argument)))
            .collect(),
        start: Instant::now(),
        reply: Vec::new(),
        diagnostics: Vec::new(),
    };
    let mut store = Store::new(&Engine::new(&config), host);
    let outcome = execute(&mut store);
    let mut diagnostics = store.into_data().diagnostics;
    let code = outcome.unwrap_or_else(|trap| {
        diagnostics.extend(format!("error: {trap}\n").bytes());
        1
    });
    (exit_status(code), diagnostics)
}

fn execute(store: &mut Store<Host>) -> Result<u32, wasmi::Error> {
    let module = Module::new(store.engine(), MODULE)?;
    let mut linker = Linker::new(store.engine());
    linker
        .func_wrap("weave", "ask", ask)?
        .func_wrap("weave", "take", take)?;
    let instance = linker.instantiate_and_start(&mut *store, &module)?;
    instance
        .get_typed_func::<(), ()>(&*store, "_initialize")?
        .call(&mut *store, ())?;
    instance.get_typed_func(&*store, "run")?.call(store, ())
}

fn memory(caller: &Caller<Host>) -> Memory {
    (caller.get_export("memory").and_then(Extern::into_memory)).expect("the module exports its memory")
}

fn ask(mut caller: Caller<Host>, strings: u32, count: u32) -> Result<u32, wasmi::Error> {
    let (memory, host) = memory(&caller).data_and_store_mut(&mut caller);
    let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| memory[at + byte])) as usize;
    let request: Vec<&[u8]> = (0..count as usize)
        .map(|index| strings as usize + 8 * index)
        .map(|pair| &memory[word(pair)..][..word(pair + 4)])
        .collect();
    if request[0] == b"out of memory" {
        return Err(wasmi::Error::new("out of memory"));
    }
    host.reply = host
        .answer(&request)
        .unwrap_or_else(|error| vec![error.to_string().into()]);
    Ok(host.reply.len() as u32)
}

fn take(mut caller: Caller<Host>, index: u32, buffer: u32) -> u32 {
    let (memory, host) = memory(&caller).data_and_store_mut(&mut caller);
    let string = &host.reply[index as usize];
    if buffer != 0 {
        memory[buffer as usize..][..string.len()].copy_from_slice(string);
    }
    string.len() as u32
}

impl Host {
    fn answer(&mut self, request: &[&[u8]]) -> io::Result<Strings> {
        Ok(match request {
            [b"arguments"] => self.arguments.clone(),
            [b"time"] => vec![self.start.elapsed().as_nanos().to_string().into()],
            [b"look up", file] => look_up(Path::new(text(file)?))?,
            [b"read", file, limit] => {
                let mut bytes = Vec::new();
                let limit = text(limit)?.parse().map_err(io::Error::other)?;
                fs::File::open(text(file)?)?.take(limit).read_to_end(&mut bytes)?;
                vec![Vec::new(), bytes]
            }
            [b"replace", files @ ..] => replace(files),
            [b"print", _, bytes] => {
                self.diagnostics.extend_from_slice(bytes);
                Vec::new()
            }
            _ => Vec::new(),
        })
    }
}

fn text(bytes: &[u8]) -> io::Result<&str> {
    std::str::from_utf8(bytes).map_err(io::Error::other)
}

/// The module splits paths at `/` alone.
fn with_slashes(path: &Path) -> Vec<u8> {
    let text = path.to_string_lossy();
    // Windows takes no slashes in the verbatim paths that `canonicalize` gives.
    let plain = text.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
    (if cfg!(windows) {
        plain.replace('\\', "/")
    } else {
        text.into_owned()
    })
    .into()
}

fn look_up(file: &Path) -> io::Result<Strings> {
    let expanded = match (file.strip_prefix("~"), home()) {
        (Ok(rest), Some(home)) => Path::new(&home).join(rest),
        _ => file.into(),
    };
    Ok(match fs::metadata(&expanded) {
        Err(error) => vec![
            error.to_string().into(),
            Vec::new(),
            with_slashes(&path::absolute(expanded)?),
        ],
        Ok(found) if !found.is_file() && !found.is_dir() => vec![Vec::new(), b"other".into()],
        Ok(found) => {
            let kind = if found.is_file() { "file" } else { "folder" };
            vec![Vec::new(), kind.into(), with_slashes(&fs::canonicalize(expanded)?)]
        }
    })
}

fn home() -> Option<OsString> {
    std::env::var_os(if cfg!(windows) { "USERPROFILE" } else { "HOME" })
}

/// The files are in `OUT_DIR`, and cargo runs a script that failed again, so they are written in place.
fn replace(files: &[&[u8]]) -> Strings {
    for file in files.chunks_exact(2) {
        if let Err(error) = text(file[0]).and_then(|path| fs::write(path, file[1])) {
            return vec![error.to_string().into(), file[0].into()];
        }
    }
    Vec::new()
}

#[cfg(unix)]
fn exit_status(code: u32) -> ExitStatus {
    std::os::unix::process::ExitStatusExt::from_raw((code as i32) << 8)
}

#[cfg(windows)]
fn exit_status(code: u32) -> ExitStatus {
    std::os::windows::process::ExitStatusExt::from_raw(code)
}
