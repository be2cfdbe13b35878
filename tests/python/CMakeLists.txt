# The module as the build folder holds it. scripts/test-wheel runs the same tests on an install.
function(tunewright_add_python_test name test label)
  add_test(NAME Python.${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND "${Python_EXECUTABLE}" -B -m unittest ${test})
  set_tests_properties(Python.${name} PROPERTIES LABELS ${label} TIMEOUT 900
    SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()

tunewright_add_python_test(Tunes tune_test host)
tunewright_add_python_test(Loads load_test host)
tunewright_add_python_test(TakesTensors torch_test.OnTheHost host)
if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_python_test(RunsOnCuda cuda_test gpu)
endif()
tunewright_add_python_test(ItsManualWorks manual_test.PythonExamples host)
set_property(TEST Python.ItsManualWorks PROPERTY WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/manual")
set_property(TEST Python.ItsManualWorks APPEND PROPERTY ENVIRONMENT "TUNEWRIGHT=$<TARGET_FILE:tunewright>")
