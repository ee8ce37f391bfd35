// Each payment moves an amount from one account's balance to another's.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void payments(Case& c, int n, int accounts) {
  const auto payers = c.input("payers", kI32, {n}, integers(0, accounts - 1));
  const auto payees = c.input("payees", kI32, {n}, integers(0, accounts - 1));
  const auto amounts = c.input("amounts", kI32, {n}, integers(1, 500));
  const auto balances = c.in_out("balances", kI32, {accounts}, integers(0, 10'000));
  c.scalar("n", n);
  c.expect(balances, [=](Index account) {
    double balance = balances[account];
    for (Index i = 0; i < n; ++i) {
      if (static_cast<Index>(payers[i]) == account) balance -= amounts[i];
      if (static_cast<Index>(payees[i]) == account) balance += amounts[i];
    }
    return balance;
  });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(payments, n, 5 + n / 20);
}

const Registration registration({.name = "payments", .cases = cases});

}  // namespace
}  // namespace workbook
