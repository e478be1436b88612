//! The command line: policies, formats, statistics and baselines.

use super::*;

/// A sandbox whose `a.out` has one lie, in a source file with a hostile name.
fn with_lie() -> Sandbox {
    const NAME: &str = "<a&b> \u{1b}[2J é.c";
    let sandbox = programs();
    sandbox.write(NAME, sandbox.read("sample.c"));
    let ir = sandbox.run(CLANG, &["-g", "-S", "-emit-llvm", NAME, "-o", "-"]).success().stdout;
    sandbox.write("lie.ll", replace_after(&ir, "name: \"extra\"", "line: 14", "line: 13"));
    run(&sandbox, &format!("{CLANG} lie.ll"));
    sandbox
}

#[test]
fn text_names_the_place_the_function_and_the_entry() {
    let output = with_lie().kaleidoc(&["verify", "a.out"]).expect_status(1);
    let expected = r"<a&b> \u{1b}[2J é.c:13: error[declaration-name]: `extra` is declared on line 13, which does not mention it (in `area`, DIE 0x0000008c)
    13 | if (result > 9) {
a.out: not checked: not compiled by kaleidoc: <a&b> \u{1b}[2J é.c [missing-function, missing-variable, variable-type, variable-scope, missing-stop]
a.out: FAILED: PASSED passed, 1 failed, 5 not checked; 1 error, 0 warnings
";
    // All but the one that fails, the five that are not checked and the baseline's.
    let passed = rule_ids().len() - 7;
    assert_eq!(output.stdout, expected.replace("PASSED", &passed.to_string()));
}

#[test]
fn junit_has_a_case_for_each_rule() {
    let sandbox = with_lie();
    let output = sandbox
        .kaleidoc(&["verify", "--format", "junit", "-o", "out.xml", "a.out"])
        .expect_status(1);
    assert!(output.stdout.contains("a.out: FAILED"));
    let xml = String::from_utf8(sandbox.read("out.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    assert_eq!((named("testcase").count(), named("skipped").count()), (rule_ids().len() - 1, 5));
    let failure = named("failure").next().unwrap();
    assert_eq!(failure.attribute("type"), Some("declaration-name"));
    assert!(failure.text().unwrap().starts_with("<a&b> "));
}

#[test]
fn sarif_locates_each_result() {
    let output = with_lie().kaleidoc(&["verify", "--format", "sarif", "a.out"]).expect_status(1);
    serde_json::from_str::<serde_sarif::sarif::Sarif>(&output.stdout).unwrap();
    let log: Value = serde_json::from_str(&output.stdout).unwrap();
    let run = &log["runs"][0];
    let version = &log["version"];
    let result = &run["results"][0];
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        [version, &result["ruleId"], &result["level"]],
        ["2.1.0", "declaration-name", "error"]
    );
    assert_eq!(place["artifactLocation"]["uri"], "%3Ca%26b%3E%20%1B%5B2J%20%C3%A9.c");
    assert_eq!(place["region"]["startLine"], 13);
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), rule_ids().len());
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap().len(), 5);
}

#[test]
fn an_allowed_rule_is_not_counted_as_passed() {
    let sandbox = with_lie();
    for allowed in ["declaration-name", "stack-slot,source"] {
        let verdict = Verdict::of(&sandbox, &format!("--allow {allowed} a.out")).passes();
        assert_eq!(verdict.statuses("declaration-name"), ["not-checked"]);
    }
    let output = sandbox.kaleidoc(&["verify", "--allow", "stack-slots", "a.out"]).expect_status(2);
    assert!(output.stderr.contains("did you mean `stack-slot`?"), "{output:?}");
}

#[test]
fn a_moved_tree_is_not_checked_until_it_is_mapped() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g -fdebug-compilation-dir=/gone/src sample.c"));
    assert_eq!(Verdict::of(&sandbox, "a.out").passes().statuses("line-exists"), ["not-checked"]);
    Verdict::of(&sandbox, "--require source a.out").trips("line-exists");
    // A prefix is made of whole names.
    Verdict::of(&sandbox, "--require source --source-map /gone/s=. a.out").trips("line-exists");
    Verdict::of(&sandbox, "--require source --source-map /gone/src=. a.out").passes();
}

#[test]
fn files_that_cannot_be_read_are_trouble_and_hide_no_other() {
    let sandbox = with_lie();
    sandbox.write("cut", &sandbox.read("a.out")[..500]);
    let output =
        sandbox.kaleidoc(&["verify", "absent", "sample.c", "cut", ".", "a.out"]).expect_status(2);
    for words in [
        "No such file",
        "not an ELF file",
        "truncated",
        "not a regular file",
        "error[declaration-name]",
    ] {
        assert!(output.stdout.contains(words), "{words}: {output:?}");
    }
}

#[test]
fn statistics_count_lines_and_variables() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g sample.c"));
    let verdict = Verdict::of(&sandbox, "--stats a.out");
    let statistics = &verdict.report["suites"][0]["statistics"];
    let area = &statistics["functions"][0];
    let total = &statistics["total"];
    assert_eq!(area["name"], "area");
    // Lines 9, 10, 13 to 18 and 20; two parameters and three variables.
    assert_eq!([&area["lines"], &area["variables"], &area["variables_with_location"]], [9, 5, 5]);
    assert_eq!([&total["lines"], &total["variables"]], [12, 6]);
    assert_eq!(total["code_bytes"], total["bytes_with_line"]);
    assert!(
        run(&sandbox, "kaleidoc verify --stats a.out")
            .contains("100%       9          5        5      100%  sample.c:area\n")
    );
}

#[test]
fn a_baseline_ignores_moves_and_catches_losses() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g sample.c"));
    run(&sandbox, "kaleidoc verify --save-baseline saved.json a.out");

    sandbox.write(
        "moved/sample.c",
        [b"int added(void) { return 1; }\n", &sandbox.read("sample.c")[..]].concat(),
    );
    run(&sandbox, &format!("{CLANG} -g -no-pie moved/sample.c -o moved/b.out"));
    assert_eq!(
        Verdict::of(&sandbox, "--baseline saved.json moved/b.out").passes().statuses("regression"),
        ["passed"]
    );

    let ir = run(&sandbox, &format!("{CLANG} -g -S -emit-llvm sample.c -o -"));
    let without_extra = edit_lines(&ir, |line| {
        if line.contains("#dbg_declare(ptr %6") { "" } else { line }.to_owned()
    });
    let without_line = edit_locations(&ir, "line", |line| if line == 15 { 14 } else { line });
    for (worse, difference) in [
        (without_extra, "\n-  variable extra: 100%\n"),
        (without_line, "\n-  lines: 9\n+  lines: 8\n"),
    ] {
        run(sandbox.write("worse.ll", worse), &format!("{CLANG} worse.ll"));
        let verdict = Verdict::of(&sandbox, "--baseline saved.json a.out");
        let error = verdict.trips("regression");
        assert!(error["detail"].as_str().unwrap().contains(difference), "{error}");
    }
}

#[test]
fn a_baseline_of_the_first_version_is_read_and_others_are_refused() {
    let sandbox = programs();
    run(&sandbox, "gcc -g sample.c");
    let function = r#"{"lines": 1, "percent_with_line": 100, "variables": {"x": [100]}}"#;
    sandbox.write(
        "first.json",
        format!(r#"{{"version": 1, "binaries": {{"a.out": {{"sample.c:gone": {function}}}}}}}"#),
    );
    assert_eq!(
        Verdict::of(&sandbox, "--baseline first.json a.out").trips("regression")["function"],
        "gone"
    );
    sandbox.write("later.json", r#"{"version": 2}"#);
    for (file, words) in
        [("later.json", "version 2"), ("sample.c", "not a baseline"), ("absent", "--save-baseline")]
    {
        let output = sandbox.kaleidoc(&["verify", "--baseline", file, "a.out"]).expect_status(2);
        assert!(output.stderr.contains(words), "{output:?}");
    }
}

#[test]
fn trouble_is_json_too() {
    let sandbox = programs();
    for (command, words) in [
        ("verify a.out --baseline gone.json", "cannot read gone.json"),
        ("verify a.out --allow nonsense", "no such rule"),
        ("verify sample.c --save-baseline new.json", "nothing to summarise"),
        ("test gone.c --cc gcc", "cannot read gone.c"),
        ("audit", "no input FILE"),
    ] {
        let arguments: Vec<_> = command.split(' ').chain(["--format", "json"]).collect();
        let output = sandbox.kaleidoc(&arguments).expect_status(2);
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        assert_eq!((&report["version"], &report["command"]), (&1.into(), &arguments[0].into()));
        assert!(report["error"].as_str().unwrap().contains(words), "{report}");
    }
}
