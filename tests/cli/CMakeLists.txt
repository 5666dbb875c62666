fscope_add_python_tests(cli transforms filters measurements sizes batches usage released)
