// Futures, patterns as parameters, trait objects and wide discriminants.
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::task::{Context, Poll, Waker};

#[derive(Debug)]
#[repr(u128)]
pub enum Wide {
    Small(u8) = 1,
    Large = 1 << 100,
}

pub struct Point {
    x: i32,
    y: i32,
}

async fn double(value: u32, label: &str) -> u32 {
    let early = std::future::ready(value).await;
    early * 2 + label.len() as u32
}

pub fn spread((low, high): (i32, i32), Point { x, y }: Point, &scale: &i32, ref z: i8, _: u8) -> i32 {
    (high - low + x - y) * scale + i32::from(*z)
}

pub fn show<T: Debug>(mut items: Vec<T>, last: &dyn Debug, each: impl Fn(usize) -> usize) -> String {
    items.reverse();
    format!("{items:?} {last:?} {}", each(1))
}

pub fn main() {
    let mut future = Box::pin(double(4, "four"));
    let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
        return;
    };
    let table = BTreeMap::from([(value, Wide::Large), (2, Wide::Small(3))]);
    let size = spread((1, 5), Point { x: 1, y: 2 }, &3, 1, 0);
    println!("{}", show(vec![size], &table, |index| index + 1));
}
