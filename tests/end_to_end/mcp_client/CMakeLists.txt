# The client is installed from npm, into the build folder.
foreach(file package.json package-lock.json client.test.mjs)
  configure_file(${file} ${file} COPYONLY)
endforeach()

add_test(NAME mcp_client_install COMMAND npm ci --prefer-offline --ignore-scripts --no-audit --no-fund)
set_tests_properties(mcp_client_install PROPERTIES FIXTURES_SETUP mcp_client)

add_test(NAME mcp_client_tests COMMAND node --test client.test.mjs)
set_tests_properties(mcp_client_tests PROPERTIES FIXTURES_REQUIRED mcp_client ENVIRONMENT ARA=$<TARGET_FILE:ara>)
