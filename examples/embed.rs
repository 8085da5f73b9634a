//! Runs the language inside a program, with a command of its own: `cargo run --example embed`.

use oddlot::{Command, Error, Oddlot, quote};

fn main() -> Result<(), Error> {
    let buy = Command::new("shop buy", "Pay gold coins for an item").text("ITEM").integer("PRICE");
    let mut oddlot = Oddlot::new(std::io::stdout());
    oddlot.add_command(buy.run(|call| {
        let item = quote(&call.text("ITEM")?);
        let price = call.integer("PRICE")?;
        // If the payment fails, the item is taken back too.
        call.eval(&format!("inv add {item}; inv remove 'gold coin' {price}"))?;
        Ok(())
    }));

    oddlot.run(
        "inv add 'gold coin' 42
         shop buy 'long bow' 30
         try { shop buy castle 9000 } catch reason { echo $reason }
         inv show",
    )?;
    println!("Coins left: {}", oddlot.eval("inv count 'gold coin'")?);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
