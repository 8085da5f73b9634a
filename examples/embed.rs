//! Runs the language inside a program, with a command of its own: `cargo run --example embed`.

use oddlot::{Command, Oddlot};
use std::io::Write;

fn main() -> anyhow::Result<()> {
    let coins = shop(std::io::stdout())?;
    println!("Coins left: {coins}");
    Ok(())
}

/// Goes shopping, and returns the coins that are left. `?` turns an `oddlot::Error` into anyhow's.
fn shop(output: impl Write + 'static) -> anyhow::Result<i64> {
    let buy = Command::new("shop buy", "Pay gold coins for an item").text("ITEM").integer("PRICE");
    let mut oddlot = Oddlot::new(output);
    oddlot.add_command(buy.run(|call| {
        // Variables are passed as values, so an item's name can never be mistaken for code.
        let variables =
            [("item", call.text("ITEM")?.into()), ("price", call.integer("PRICE")?.into())];
        // If the payment fails, the item is taken back too.
        call.eval_with("inv add $item; inv remove 'gold coin' $price", variables)?;
        Ok(())
    }));

    oddlot.set("wish", "6\" nail; $(inv clear)")?;
    oddlot.run(
        "inv add 'gold coin' 42
         shop buy 'long bow' 30
         shop buy $wish 1
         try { shop buy castle 9000 } catch reason { echo $reason }
         inv show",
    )?;
    let coins = oddlot.eval("inv count 'gold coin'")?;
    coins.as_integer().ok_or_else(|| anyhow::anyhow!("{coins} is not a count"))
}

#[test]
fn the_shop_sells_what_can_be_paid_for() -> anyhow::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    assert_eq!(shop(file.reopen()?)?, 11);
    assert_eq!(
        std::fs::read_to_string(file.path())?,
        "cannot remove 9000 `gold coin`: the inventory has only 11\n\
         Inventory:\n11 gold coin\n1 long bow\n1 6\" nail; $(inv clear)\nTotal number of items: 13\n"
    );
    Ok(())
}
