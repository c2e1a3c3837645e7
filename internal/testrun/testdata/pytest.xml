<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="2" skipped="2" tests="9" time="3.544" timestamp="2026-12-31T07:40:22.666688+00:00"><testcase classname="tests.test_calc" name="test_add" time="0.001" /><testcase classname="tests.test_calc" name="test_sub" time="0.033"><failure message="assert 3 == 1">def test_sub():
&gt;       assert 3 == 1
E       assert 3 == 1

tests/test_calc.py:14: AssertionError</failure></testcase><testcase classname="tests.test_calc" name="test_rows[1]" time="0.001" /><testcase classname="tests.test_calc" name="test_rows[2]" time="0.001"><failure message="assert 2 == 1">n = 2

    @pytest.mark.parametrize("n", [1, 2])
    def test_rows(n):
&gt;       assert n == 1
E       assert 2 == 1

tests/test_calc.py:19: AssertionError</failure></testcase><testcase classname="tests.test_calc" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/project/tests/test_calc.py:22: unconditional skip</skipped></testcase><testcase classname="tests.test_calc" name="test_known" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_calc" name="test_nested" time="3.294" /><testcase classname="tests.test_calc.TestGroup" name="test_teardown" time="0.000"><error message="failed on teardown with &quot;OSError: cannot clean up&quot;">self = &lt;test_calc.TestGroup object at 0x7f18cb441ac0&gt;

    @pytest.fixture
    def resource(self):
        yield
&gt;       raise OSError("cannot clean up")
E       OSError: cannot clean up

tests/test_calc.py:40: OSError</error></testcase><testcase classname="tests.test_calc.TestGroup" name="test_fine" time="0.000" /></testsuite></testsuites>