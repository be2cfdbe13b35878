# Joins Google Benchmark reports into one, which has the context of the first.

/^  \]/ { in_list = 0 }

in_list && /^    \{/ && entries++ { print "," }
in_list && /^    \}/ { printf "    }"; next }
in_list { print; next }

!has_head { print }
/^  "benchmarks": \[/ { in_list = has_head = 1 }

END { print "\n  ]\n}" }
