#include "pipeline/capture/import/personal_files.hpp"

#include <map>

#include "storage/os/process.hpp"

namespace gitmem::capture {

std::set<std::string> personal_among(const strings& labels, const workspace& where) {
  using namespace std::string_view_literals;
  const auto& checkout = where.project.checkout;
  std::error_code missing;
  const bool has_git = !checkout.empty() && fs::exists(checkout / ".git", missing);
  std::set<std::string> personal;
  std::multimap<std::string, std::string> labels_by_file;
  for (const auto& label : labels) {
    if (label.starts_with("~/") || label.starts_with('/') || label.starts_with("../"))
      personal.insert(label);
    else if (const auto real = fs::canonical(checkout / label, missing); has_git && !missing)
      labels_by_file.emplace(config::path_within(real, checkout).value_or(label), label);
  }
  if (labels_by_file.empty())
    return personal;
  strings arguments{"ls-files", "-vz", "--"};
  for (const auto& [file, label] : labels_by_file)
    arguments.push_back(":(literal)" + file);
  const auto listed = storage::ask_git(std::move(arguments), checkout, where.env).value_or("");
  // Any other letter marks a file whose changes git was told to overlook.
  for (const auto entry : split(listed, "\0"sv))
    if (entry.starts_with("H "))
      labels_by_file.erase(std::string{entry.substr(2)});
  for (const auto& [file, label] : labels_by_file)
    personal.insert(label);
  return personal;
}

}  // namespace gitmem::capture
