package main

import _ "github.com/reconcilelint/reconcilelint/plugin"
