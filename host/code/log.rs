use std::fmt::{self, Write as _};

/// What the records of a shader's log refer to.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// A hash of the sites, which the shader writes to the buffer.
    pub id: u32,
    /// The room for arguments in each record.
    pub argument_words: usize,
    pub sites: &'static [Site],
}

/// A place in the shader that panics or prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub kind: Kind,
    /// Otherwise it is in a compute shader.
    pub is_fragment: bool,
    pub message: &'static [Piece],
    /// The place itself, then each call that led there.
    pub frames: &'static [Frame],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Panic,
    Abort,
    Print,
}

/// Lines and columns start at 1, and 0 means not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub function: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(&'static str),
    Value(Value),
}

/// One conversion of a format string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// printf's letter, or `r` for a float as `{}` prints it.
    pub conversion: char,
    pub bits: usize,
    pub components: usize,
    pub flags: &'static str,
    pub width: usize,
    pub precision: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// An index into [`Log::sites`].
    pub site: usize,
    /// The global invocation id, or the pixel's x and y and a 0.
    pub invocation: [u32; 3],
    /// As the shader has it. Displaying the [`Log`] makes it safe to print.
    pub message: String,
}

/// It displays as `spirv-weave decode` prints it, and with `{:#}` as `decode --all` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    pub sites: &'static [Site],
    /// In the order in which they were written. Those from a full log come last: at most one for each site.
    pub records: Vec<Record>,
    /// How often each site was reached.
    pub counts: Vec<u64>,
    /// How many records found no room.
    pub lost: u64,
    /// In bytes, a buffer that would have lost none.
    pub size_needed: u64,
}

/// The buffer is short, damaged or another shader's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

const SIGNATURE: &[u8] = b"WLG";
const VERSION: u8 = 1;
const HEADER_BYTES: usize = 16;
const CHECKSUM_FACTOR: u32 = 16_777_619;

impl Table {
    /// In bytes, a buffer with room for `records`, beside the one that is reserved for each site.
    pub const fn size_for(&self, records: u64) -> u64 {
        let start = self.offset_of(self.sites.len()) as u64;
        records.saturating_mul(self.record_bytes() as u64).saturating_add(start)
    }

    const fn record_bytes(&self) -> usize {
        4 * (5 + self.argument_words)
    }

    const fn offset_of(&self, slot: usize) -> usize {
        HEADER_BYTES + 8 * self.sites.len() + slot * self.record_bytes()
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |value, &byte| (value << 8) | u64::from(byte))
}

fn word(bytes: &[u8], index: usize) -> u32 {
    little_endian(&bytes[4 * index..][..4]) as u32
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

fn expect(holds: bool, problem: fmt::Arguments) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error(problem.to_string()))
    }
}

fn expect_size(bytes: &[u8], size: u64, claim: &str) -> Result<(), Error> {
    let has = bytes.len() as u64;
    expect(
        has >= size,
        format_args!("the buffer is too short: it has {has} bytes, and {claim} {size}"),
    )
}

fn expect_intact(holds: bool, reason: &str) -> Result<(), Error> {
    expect(holds, format_args!("the log is damaged: {reason}"))
}

fn check_header(table: &Table, bytes: &[u8]) -> Result<(), Error> {
    expect(
        bytes.starts_with(SIGNATURE),
        format_args!("the buffer is not a log: it is neither all zeros nor starts with a log's signature"),
    )?;
    expect(
        bytes[3] == VERSION,
        format_args!(
            "the buffer is a log of version {}, and this decoder reads version {VERSION}",
            bytes[3]
        ),
    )?;
    expect(
        word(bytes, 1) == table.id,
        format_args!("the buffer is the log of another shader, or of another build of this one"),
    )?;
    expect_size(
        bytes,
        table.size_for(word(bytes, 2).into()),
        "the shader wrote to one of",
    )
}

fn read_record(table: &Table, bytes: &[u8], slot: usize) -> Result<Record, Error> {
    let start = table.offset_of(slot);
    let (record, stored) = bytes[start..][..table.record_bytes()].split_at(table.record_bytes() - 4);
    let checksum = record.chunks(4).fold(table.id, |sum, next| {
        (sum ^ word(next, 0)).wrapping_mul(CHECKSUM_FACTOR)
    });
    let site = word(record, 0) as usize;
    let fits_slot = if slot < table.sites.len() {
        site == slot
    } else {
        site < table.sites.len()
    };
    expect(
        checksum == word(stored, 0) && fits_slot,
        format_args!("the log is damaged: the record at byte {start} is not one that the shader wrote"),
    )?;
    let invocation = [1, 2, 3].map(|index| word(record, index));
    Ok(Record {
        site,
        invocation,
        message: format_message(table.sites[site].message, &record[16..]),
    })
}

/// What a shader wrote to `bytes`, the whole of its log.
pub fn decode(table: &Table, bytes: &[u8]) -> Result<Log, Error> {
    let (sites, reserved) = (table.sites, table.sites.len());
    let mut log = Log {
        sites,
        records: vec![],
        counts: vec![0; reserved],
        lost: 0,
        size_needed: table.size_for(1),
    };
    expect_size(bytes, log.size_needed, "this shader's log takes at least")?;
    if is_blank(bytes) {
        return Ok(log);
    }
    check_header(table, bytes)?;
    let mut add = |slot, count: u64| {
        let record = read_record(table, bytes, slot)?;
        log.counts[record.site] = log.counts[record.site].saturating_add(count);
        log.records.push(record);
        Ok::<_, Error>(())
    };
    let are_blank = |start, end| is_blank(&bytes[table.offset_of(start)..table.offset_of(end)]);
    let (capacity, requested) = (word(bytes, 2) as usize, word(bytes, 3) as usize);
    let used = requested.min(capacity);
    (reserved..reserved + used).try_for_each(|slot| add(slot, 1))?;
    let is_counted = used > 0 && are_blank(reserved + used, reserved + capacity);
    expect_intact(is_counted, "its header does not count the records that it holds")?;
    // Each site has a count of the records that found the log full, and room for the first of those.
    let mut total = used as u64;
    for (site, overflows) in bytes[HEADER_BYTES..]
        .chunks(8)
        .map(little_endian)
        .take(reserved)
        .enumerate()
    {
        expect_intact(
            (overflows == 0) == are_blank(site, site + 1),
            "its counts disagree with its records",
        )?;
        if overflows > 0 {
            add(site, overflows)?;
        }
        total = total.saturating_add(overflows);
    }
    expect_intact(total >= requested as u64, "its counts disagree with its records")?;
    Ok(Log {
        lost: total - log.records.len() as u64,
        size_needed: table.size_for(total),
        ..log
    })
}

fn format_message(message: &[Piece], mut arguments: &[u8]) -> String {
    let mut text = String::new();
    for piece in message {
        match piece {
            Piece::Text(literal) => text += literal,
            Piece::Value(value) => {
                let (own, rest) = arguments.split_at(value.bits / 8 * value.components);
                let components = own
                    .chunks(value.bits / 8)
                    .map(|bytes| value.format(little_endian(bytes)));
                text += &components.collect::<Vec<_>>().join(", ");
                arguments = rest;
            }
        }
    }
    text
}

/// A number before it is padded. Zeros go between `prefix` and `digits`.
struct Number {
    is_negative: bool,
    prefix: &'static str,
    digits: String,
    takes_zeros: bool,
}

impl Value {
    fn format(&self, bits: u64) -> String {
        let letter = self.conversion.to_ascii_lowercase();
        let Number {
            is_negative,
            prefix,
            digits,
            takes_zeros,
        } = if "duox".contains(letter) {
            self.integer(letter, bits)
        } else {
            self.float(letter, bits)
        };
        let plus = if self.flags.contains('+') && !"uox".contains(letter) {
            "+"
        } else {
            ""
        };
        let start = [if is_negative { "-" } else { plus }, prefix].concat();
        let room = self.width.saturating_sub(start.len());
        let text = if self.flags.contains('-') {
            format!("{start}{digits:<room$}")
        } else if self.flags.contains('0') && takes_zeros {
            format!("{start}{digits:0>room$}")
        } else {
            format!("{:>1$}", start + &digits, self.width)
        };
        if letter == self.conversion {
            text
        } else {
            text.to_ascii_uppercase()
        }
    }

    fn integer(&self, letter: char, bits: u64) -> Number {
        let signed = if self.bits == 32 {
            i64::from(bits as i32)
        } else {
            bits as i64
        };
        let shows_base = self.flags.contains('#');
        let digits = match letter {
            'o' if bits == 0 && shows_base => "0".into(),
            _ if bits == 0 => String::new(),
            'o' if shows_base => format!("0{bits:o}"),
            'o' => format!("{bits:o}"),
            'x' => format!("{bits:x}"),
            'd' => signed.unsigned_abs().to_string(),
            _ => bits.to_string(),
        };
        Number {
            is_negative: letter == 'd' && signed < 0,
            prefix: if letter == 'x' && shows_base && bits != 0 {
                "0x"
            } else {
                ""
            },
            digits: format!("{digits:0>0$}", self.precision.unwrap_or(1)),
            takes_zeros: self.precision.is_none(),
        }
    }

    fn float(&self, letter: char, bits: u64) -> Number {
        let real = if self.bits == 32 {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits)
        };
        let (magnitude, precision) = (real.abs(), self.precision.unwrap_or(6));
        let digits = match letter {
            'r' if self.bits == 32 => (magnitude as f32).to_string(),
            'r' => magnitude.to_string(),
            _ if !real.is_finite() => magnitude.to_string().to_ascii_lowercase(),
            'a' => hexadecimal(magnitude, self.precision),
            'f' => format!("{magnitude:.precision$}"),
            'e' => {
                let (digits, power) = scientific(magnitude, precision);
                format!("{digits}e{power:+03}")
            }
            _ => general(magnitude, precision.saturating_sub(1)),
        };
        Number {
            // GPUs differ in the sign that they give a NaN.
            is_negative: real.is_sign_negative() && !real.is_nan(),
            prefix: if letter == 'a' && real.is_finite() { "0x" } else { "" },
            digits,
            takes_zeros: real.is_finite(),
        }
    }
}

fn trim_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}

/// The digits, and the power of ten of the first.
fn scientific(magnitude: f64, precision: usize) -> (String, isize) {
    let text = format!("{magnitude:.precision$e}");
    let (digits, power) = text.split_once('e').unwrap_or_default();
    (digits.into(), power.parse().unwrap_or_default())
}

fn general(magnitude: f64, precision: usize) -> String {
    let (digits, power) = scientific(magnitude, precision);
    match precision.checked_add_signed(-power) {
        Some(places) if power >= -4 => trim_zeros(&format!("{magnitude:.places$}")).into(),
        _ => format!("{}e{power:+03}", trim_zeros(&digits)),
    }
}

fn hexadecimal(magnitude: f64, precision: Option<usize>) -> String {
    let biased = (magnitude.to_bits() >> 52) as i32;
    let mantissa = (magnitude.to_bits() & ((1 << 52) - 1)) | (u64::from(biased > 0) << 52);
    let power = if mantissa == 0 { 0 } else { biased.max(1) - 1023 };
    let places = precision.unwrap_or(13);
    let kept = places.min(13);
    let unit = 1 << (4 * (13 - kept));
    // To nearest, and ties to even.
    let rounded = mantissa / unit + u64::from(2 * (mantissa % unit) + (mantissa / unit) % 2 > unit);
    let mut digits = format!("{rounded:00$x}", kept + 1) + &"0".repeat(places - kept);
    if places > 0 {
        digits.insert(1, '.');
    }
    format!(
        "{}p{power:+}",
        if precision.is_some() {
            &digits
        } else {
            trim_zeros(&digits)
        }
    )
}

/// Terminals obey control characters, and the other characters that it replaces break or reorder a line.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\t' => out.write_str("    "),
            '\0'..' ' => out.write_char(char::from_u32(0x2400 + u32::from(character)).unwrap_or_default()),
            '\x7f'..'\u{a0}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => out.write_char('\u{fffd}'),
            _ => out.write_char(character),
        })
    }
}

/// " at FILE:LINE:COLUMN", as far as that is known.
fn at(frame: &Frame) -> String {
    match (Printable(frame.file), frame.line, frame.column) {
        (_, 0, _) => String::new(),
        (file, line, 0) => format!(" at {file}:{line}"),
        (file, line, column) => format!(" at {file}:{line}:{column}"),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Whether any invocation has panicked or aborted.
    pub fn has_panic(&self) -> bool {
        self.records.iter().any(|record| self.is_panic(record))
    }

    fn is_panic(&self, record: &Record) -> bool {
        self.sites[record.site].kind != Kind::Print
    }

    fn write_record(&self, out: &mut fmt::Formatter, record: &Record) -> fmt::Result {
        let (site, [x, y, z]) = (&self.sites[record.site], record.invocation);
        if site.is_fragment {
            write!(out, "pixel ({x}, {y})")
        } else {
            write!(out, "invocation ({x}, {y}, {z})")
        }?;
        let place = site.frames.first().map(at).unwrap_or_default();
        match site.kind {
            Kind::Panic => writeln!(out, " panicked{place}:"),
            Kind::Abort => writeln!(out, " aborted{place}:"),
            Kind::Print => write!(out, " printed{place}: "),
        }?;
        for line in record.message.strip_suffix('\n').unwrap_or(&record.message).split('\n') {
            writeln!(out, "{}", Printable(line))?;
        }
        for (depth, frame) in site.frames.iter().enumerate().filter(|_| self.is_panic(record)) {
            let function = if frame.function.is_empty() {
                "<unknown>"
            } else {
                frame.function
            };
            writeln!(out, "{depth:4}: {}{}", Printable(function), at(frame))?;
        }
        Ok(())
    }

    /// Of each site that panicked, its lowest invocation, so that the same run always reads the same.
    fn lowest_panics(&self) -> Vec<&Record> {
        let mut panics: Vec<_> = self.records.iter().filter(|record| self.is_panic(record)).collect();
        panics.sort_by_key(
            |&&Record {
                 site,
                 invocation: [x, y, z],
                 ..
             }| (z, y, x, site),
        );
        let mut is_seen = vec![false; self.sites.len()];
        panics.retain(|record| !std::mem::replace(&mut is_seen[record.site], true));
        panics
    }
}

impl fmt::Display for Log {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (shows_all, mut gap) = (out.alternate(), "");
        for record in self.records.iter().filter(|record| shows_all || !self.is_panic(record)) {
            self.write_record(out, record)?;
            gap = "\n";
        }
        for record in if shows_all { vec![] } else { self.lowest_panics() } {
            out.write_str(std::mem::replace(&mut gap, "\n"))?;
            self.write_record(out, record)?;
            if let count @ 2.. = self.counts[record.site] {
                writeln!(out, "(and {} at this place)", counted(count - 1, "more invocation"))?;
            }
        }
        if self.lost > 0 {
            let (lost, size) = (counted(self.lost, "record"), self.size_needed);
            writeln!(
                out,
                "\n{lost} lost: the log was full, and would need {size} bytes to hold them all"
            )?;
        }
        Ok(())
    }
}
