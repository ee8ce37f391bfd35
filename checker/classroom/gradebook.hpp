// The grades of a class, as the files that an instructor opens.
#pragma once

#include <string>
#include <vector>

#include "classroom/assignment.hpp"

namespace workbook {

struct StudentGrades {
  std::string name;
  std::vector<Grade> grades;  // One for each assignment.
};

struct Gradebook {
  std::vector<Assignment> assignments;
  std::vector<StudentGrades> students;
  std::vector<std::string> notes;
};

void write_feedback(const fs::path& out, const std::vector<Assignment>& assignments,
                    const StudentGrades& student);

std::string grades_csv(const Gradebook& book);

// How each exercise went, and the commonest faults.
std::string class_summary(const Gradebook& book);

// One line for each thing that a person should look at.
std::vector<std::string> instructor_notes(const Gradebook& book);

}  // namespace workbook
