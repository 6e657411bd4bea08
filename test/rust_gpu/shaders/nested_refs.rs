//! References to references, in structs, tuples and arrays, swapped and returned.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

struct Account {
    balance: u32,
    moves: u32,
}

struct Transfer<'a> {
    from: &'a mut Account,
    to: &'a mut Account,
}

struct Audit<'a, 'b> {
    transfer: &'a mut Transfer<'b>,
    limit: &'a &'a u32,
}

impl Audit<'_, '_> {
    fn richer(&mut self) -> &mut Account {
        if self.transfer.from.balance > self.transfer.to.balance {
            self.transfer.from
        } else {
            self.transfer.to
        }
    }

    fn run(&mut self) {
        let amount = self.transfer.from.balance.min(**self.limit);
        self.transfer.from.balance -= amount;
        self.transfer.to.balance += amount;
        self.richer().moves += 1;
    }
}

fn ordered<'a>(a: &'a mut u32, b: &'a mut u32) -> (&'a mut u32, &'a mut u32) {
    if *a <= *b {
        (a, b)
    } else {
        (b, a)
    }
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let mut a = Account {
        balance: input[i] % 1000,
        moves: 0,
    };
    let mut b = Account {
        balance: input[63 - i] % 1000,
        moves: 0,
    };
    let limit = &(i as u32 * 5);
    let mut transfer = Transfer {
        from: &mut a,
        to: &mut b,
    };
    for k in 0..i % 5 {
        Audit {
            transfer: &mut transfer,
            limit: &limit,
        }
        .run();
        if input[k] % 2 == 1 {
            transfer = Transfer {
                from: transfer.to,
                to: transfer.from,
            };
        }
    }
    let (low, high) = ordered(&mut a.balance, &mut b.balance);
    *high -= core::mem::replace(low, 7);
    output[i * 4] = a.balance;
    output[i * 4 + 1] = b.balance;
    output[i * 4 + 2] = a.moves * 16 + b.moves;
    let choices = [&a.balance, &b.balance, limit];
    output[i * 4 + 3] = *choices[input[i] as usize % 3];
}
