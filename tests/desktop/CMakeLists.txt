fscope_add_python_tests(desktop dialogs sessions screens)
