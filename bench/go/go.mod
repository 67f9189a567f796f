module byhand

go 1.19
