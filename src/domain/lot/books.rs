//! A month's books. Always, opening + purchases + expenses - cost of sales = closing.

use super::{Amount, Car, Day, Lot, Month};

/// What one car, or the whole lot, adds to each figure.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Figures {
    pub opening: Amount,
    pub purchases: Amount,
    pub expenses: Amount,
    pub cost_of_sales: Amount,
    pub closing: Amount,
    pub revenue: Amount,
    pub fees: Amount,
    pub tax: Amount,
}

impl Figures {
    pub fn gross(&self) -> Amount {
        self.revenue - self.cost_of_sales
    }

    fn add(&mut self, more: &Self) {
        let Self { opening, purchases, expenses, cost_of_sales, closing, revenue, fees, tax } =
            *more;
        self.opening = self.opening + opening;
        self.purchases = self.purchases + purchases;
        self.expenses = self.expenses + expenses;
        self.cost_of_sales = self.cost_of_sales + cost_of_sales;
        self.closing = self.closing + closing;
        self.revenue = self.revenue + revenue;
        self.fees = self.fees + fees;
        self.tax = self.tax + tax;
    }
}

/// A car that was on the lot in the month, or had money put into it.
pub struct CarLine<'a> {
    pub car: &'a Car,
    pub figures: Figures,
    pub is_opening: bool,
    pub is_bought: bool,
    pub is_closing: bool,
}

pub struct Books<'a> {
    pub totals: Figures,
    pub lines: Vec<CarLine<'a>>,
}

impl<'a> Books<'a> {
    pub fn of(lot: &'a Lot, month: Month) -> Self {
        let lines: Vec<_> = lot.all().filter_map(|(_, car)| CarLine::of(car, month)).collect();
        let mut totals = Figures::default();
        for line in &lines {
            totals.add(&line.figures);
        }
        Self { totals, lines }
    }
}

impl<'a> CarLine<'a> {
    /// A car with no cost counts at 0, and one with no date as there all along. One that seems to
    /// have been sold before it came counts as bought on the day of its sale.
    fn of(car: &'a Car, month: Month) -> Option<Self> {
        let sold = car.sale.as_ref().map(|sale| sale.on);
        let came = car.acquired.map(|came| came.min(sold.unwrap_or(Day::LAST)).month());
        let went = sold.map(Day::month);
        let cost = Amount::from(car.cost);
        let mut earlier = Amount::ZERO;
        let mut figures = Figures::default();
        let mut has_expenses = false;
        for expense in car.expenses().iter().filter(|expense| expense.on.month() <= month) {
            if expense.on.month() == month {
                figures.expenses = figures.expenses + expense.amount;
                has_expenses = true;
            } else {
                earlier = earlier + expense.amount;
            }
        }
        let was_gone = went.is_some_and(|went| went < month);
        let was_here = !was_gone && came.is_none_or(|came| came < month);
        let is_bought = came == Some(month);
        let is_sold = went == Some(month);
        // Money may be put into a car before it comes.
        let is_opening = was_here || (!was_gone && earlier != Amount::ZERO);
        if is_opening {
            figures.opening = if was_here { cost + earlier } else { earlier };
        }
        if is_bought {
            figures.purchases = cost;
        }
        let carried = figures.opening + figures.purchases + figures.expenses;
        let is_closing = !(was_gone || is_sold);
        if is_closing {
            figures.closing = carried;
        } else {
            figures.cost_of_sales = carried;
        }
        if let Some(deal) = car.sale.as_ref().filter(|_| is_sold).map(|sale| sale.deal()) {
            figures = Figures { revenue: deal.price, fees: deal.fees, tax: deal.tax, ..figures };
        }
        let line = Self { car, figures, is_opening, is_bought, is_closing };
        (is_opening || is_bought || has_expenses).then_some(line)
    }
}
