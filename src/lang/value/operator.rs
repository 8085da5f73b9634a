//! The binary operators, with their symbols and categories. `ops` applies them to values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Matches,
    In,
    NotIn,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A set of orderings, with bit 0 for less, bit 1 for equal and bit 2 for greater.
#[derive(Clone, Copy, Debug)]
pub struct Orders(u8);

impl Orders {
    pub fn include(self, a: i64, b: i64) -> bool {
        self.0 >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
    }
}

impl Op {
    pub fn symbol(self) -> &'static str {
        const SYMBOLS: [&str; 17] = [
            "or", "and", "==", "!=", "<", "<=", ">", ">=", "=~", "in", "not in", "..", "+", "-",
            "*", "/", "%",
        ];
        SYMBOLS[self as usize]
    }

    pub fn is_comparison(self) -> bool {
        (Self::Equal as u8..=Self::NotIn as u8).contains(&(self as u8))
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual)
    }

    pub fn is_arithmetic(self) -> bool {
        self as u8 >= Self::Add as u8
    }

    /// A fast path for arithmetic on two integers. Returns None on overflow, for an inexact
    /// division, for a divisor that is not positive, and for an operator that is not arithmetic.
    #[inline(always)]
    pub fn calculate(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b > 0 && a % b == 0 => Some(a / b),
            Self::Remainder if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        }
    }

    /// The orderings of the operands that make this comparison true. Returns None for any operator
    /// but `==`, `!=`, `<`, `<=`, `>` and `>=`.
    pub fn orders(self) -> Option<Orders> {
        Some(Orders(match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::LessOrEqual => 0b011,
            Self::Greater => 0b100,
            Self::NotEqual => 0b101,
            Self::GreaterOrEqual => 0b110,
            _ => return None,
        }))
    }
}
