description: nothing else   # error: "segno" && "process" && "do"
