! Modules, descriptors, common blocks, entries and names in any case.
MODULE Grids
  IMPLICIT NONE
  TYPE :: Cell
    REAL :: Heat = 0
    CHARACTER(LEN=:), ALLOCATABLE :: Label
  END TYPE Cell
  INTEGER, PARAMETER :: Width = 8
CONTAINS
  FUNCTION Total(Values, Scale, &
                 Title) RESULT(Summed)
    REAL, INTENT(IN) :: Values(:, :), &
                        Scale
    CHARACTER(*), OPTIONAL :: Title
    REAL :: Summed
    Summed = SUM(Values) * Scale
    IF (PRESENT(Title)) PRINT *, Title
  END FUNCTION Total

  SUBROUTINE AnyRank(Data, Count)
    REAL :: Data(..)
    INTEGER, VALUE :: Count
    PRINT *, RANK(Data) + Count
  END SUBROUTINE AnyRank
END MODULE Grids

SUBROUTINE Fill(N, Row)
  REAL Row(N)
  COMMON /Shared/ Seed, Step
  DO I = 1, N
    Row(I) = Seed + I * Step
  END DO
  RETURN
  ENTRY Clear(N, Row)
  Row = 0
END SUBROUTINE Fill

PROGRAM Heating
  USE Grids
  REAL, ALLOCATABLE :: Plate(:, :)
  TYPE(Cell) :: Corner
  INTEGER :: K
  NAMELIST /Settings/ K
  ALLOCATE(Plate(Width, 0:Width))
  !$omp parallel do
  DO K = 0, Width
    CALL Fill(Width, Plate(:, K))
  END DO
  Corner%Label = 'corner'
  Corner%Heat = Total(Plate, 2.0, Corner%Label)
  CALL AnyRank(Plate, Twice(1))
CONTAINS
  INTEGER FUNCTION Twice(X)
    INTEGER :: X
    Twice = 2 * X + K
  END FUNCTION Twice
END PROGRAM Heating
