//! The example simulation, which only the tests build, through the commands.

use super::*;

#[test]
fn the_example_simulation_runs_as_its_exact_solution_says_and_is_benchmarked() {
    let folder = tempfile::tempdir().unwrap();
    let shoal = |arguments: &str, written: &str| {
        let words = ["shoal"].into_iter().chain(arguments.split(' ')).chain(["--out", folder.path().to_str().unwrap()]);
        Cli::try_parse_from(words).unwrap().execute().unwrap();
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(folder.path().join(written)).unwrap()).unwrap()
    };
    let summary = shoal("run heat --set side=13 --set rate=0.2 --steps 9", "summary.json");
    // The start is one Fourier mode, which each step multiplies by the same factor.
    let exact = (1.0 - 0.8 * (1.0 - (std::f64::consts::TAU / 13.0).cos())).powi(9);
    assert!((summary["corner"].as_f64().unwrap() - exact).abs() < 1e-6, "{summary}");
    assert!(folder.path().join("temperature.npy").exists());

    let results = shoal("bench heat --sweep side=1,33 --steps 3 --render --size 40x30", "results.json");
    assert_eq!([0, 1].map(|row| &results["results"][row]["status"]), ["ok"; 2]);
}

#[test]
fn every_example_in_the_help_is_a_valid_command() {
    let cli = Cli::command();
    let helps = cli.get_subcommands().chain([&cli]).filter_map(|command| command.get_after_help());
    let examples: String = helps.map(|help| format!("{help}\n")).collect();
    let commands: Vec<&str> = examples
        .lines()
        .filter_map(|line| line.trim().split("  ").flat_map(|line| line.split(" >")).next())
        .filter(|line| line.starts_with("shoal"))
        .collect();
    assert!(commands.len() > 15);
    commands.iter().for_each(|command| assert!(Cli::try_parse_from(command.split(' ')).is_ok(), "{command}"));
}
