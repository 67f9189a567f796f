# What is owed, and by when.
function decide_invoice(voucher, net, issued_on, plan,   gross, due_on) {
  gross = voucher == "FREE" ? 0 : mul_div(net * 119, 1, 100)
  due_on = floor_divide(issued_on * 86400000 + (plan == "yearly" ? 2592000000 : 604800000), 86400000)
  return new_record("gross", gross, "due on", due_on)
}

function write_invoice(value,   json) {
  json = json "\"gross\":" decimal_text(Value[value, "gross"], 2)
  json = json ",\"due on\":" quote(date_text(Value[value, "due on"]))
  return "{" json "}"
}
