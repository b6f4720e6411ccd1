from tests.engine.conformance.matrix import all_cases, seeds


def pytest_generate_tests(metafunc):
    """Runs a test that takes `case` in each set-up, and with each `seed` if it takes that too."""
    thorough = metafunc.config.getoption("--all")
    if "seed" in metafunc.fixturenames:
        pairs = [(case, seed) for case in all_cases(thorough) for seed in seeds(case, thorough)]
        metafunc.parametrize(("case", "seed"), pairs, ids=[f"{c}-seed{s}" for c, s in pairs])
    elif "case" in metafunc.fixturenames:
        metafunc.parametrize("case", all_cases(thorough), ids=str)
