//! A parser that borrows its input: `?`, Result, a hand-written Iterator, and a reference to a reference to a slice.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[derive(Clone, Copy)]
enum Token {
    Number(u32),
    Add(u32),
    Shift(u32),
}

struct Lexer<'a> {
    words: &'a [u32],
    at: usize,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        if self.at >= self.words.len() {
            return None;
        }
        let word = self.words[self.at];
        self.at += 1;
        Some(match word % 3 {
            0 => Token::Number(word >> 4 & 255),
            1 => Token::Add(word >> 2 & 63),
            _ => Token::Shift(word >> 2 & 7),
        })
    }
}

struct Parser<'a, 'b> {
    lexer: &'a mut Lexer<'b>,
    steps: &'a mut u32,
}

impl Parser<'_, '_> {
    fn token(&mut self) -> Option<Token> {
        *self.steps += 1;
        self.lexer.next()
    }

    fn term(&mut self, left: u32) -> Result<u32, u32> {
        match self.token() {
            Some(Token::Number(n)) if n > 240 => Err(n),
            Some(Token::Number(n)) => Ok(left ^ n),
            Some(Token::Add(n)) => Ok(left + n),
            Some(Token::Shift(n)) => Ok(left << n),
            None => Err(404),
        }
    }

    fn expression(&mut self) -> Result<u32, u32> {
        let first = self.term(1)?;
        let second = self.term(first)?;
        self.term(second)
    }
}

fn last(words: &&[u32]) -> u32 {
    words[words.len() - 1]
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let mut lexer = Lexer { words: input, at: i };
    let mut steps = 0;
    output[i * 4] = Parser {
        lexer: &mut lexer,
        steps: &mut steps,
    }
    .expression()
    .unwrap_or_else(|code| code << 20);
    output[i * 4 + 1] = steps ^ last(&lexer.words);
    for token in &mut lexer {
        if let Token::Shift(by) = token {
            output[i * 4 + 2] = by + 1;
            break;
        }
    }
    output[i * 4 + 3] = lexer.fold(0, |sum, token| if let Token::Add(n) = token { sum + n } else { sum });
}
