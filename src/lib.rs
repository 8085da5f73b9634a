//! One small command language over a game inventory, a used-car lot and Dandelions.

pub mod dandelions;
pub mod dice;
